// A graph on a canvas. vis-network is large, so it is fetched when a graph is first shown.

import { h } from "./dom.js";

const LONGEST_LABEL = 42;
let library;

function loadLibrary() {
  library ??= new Promise((onload, reject) => {
    const onerror = () => reject(new Error("The graph library could not be loaded."));
    document.head.append(h("script", { src: "/vendor/vis-network.js", onload, onerror }));
  });
  return library;
}

/** A canvas cannot read the style sheet's variables, so an element resolves them. */
function colour(name) {
  const probe = document.body.appendChild(h("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function options(layout) {
  const font = { color: colour("ink"), face: getComputedStyle(document.body).fontFamily, size: 14 };
  const group = (tone, more = {}) => {
    const look = { background: colour(`${tone}-soft`), border: colour(tone) };
    return { color: { ...look, highlight: look, hover: look }, ...more };
  };
  const dashed = { shapeProperties: { borderDashes: [4, 3], borderRadius: 14 } };
  return {
    ...layout,
    nodes: { shape: "box", margin: 8, font, widthConstraint: { maximum: 190 } },
    edges: {
      arrows: { to: { enabled: true, scaleFactor: 0.5 } },
      color: { color: colour("faint"), highlight: colour("ink"), hover: colour("ink") },
      font: { ...font, size: 11, color: colour("muted"), strokeColor: colour("paper") },
      ...layout.edges,
    },
    groups: {
      asserted: group("faint"),
      category: group("blue", { borderWidth: 2 }),
      accepted: group("accent", { borderWidth: 2 }),
      learned: group("violet", dashed),
      obsolete: group("red"),
      other: group("amber"),
      more: group("faint", dashed),
    },
    interaction: {
      hover: true,
      keyboard: { enabled: true, bindToWindow: false, autoFocus: false },
    },
  };
}

export const shortened = (text) =>
  text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;

export const exclusionStyle = () => ({
  dashes: [2, 5],
  width: 2,
  arrows: { to: false },
  color: colour("red"),
  smooth: { type: "curvedCW", roundness: 0.6 },
});

export const legend = (entries) =>
  h(
    "ul.legend",
    Object.entries(entries).map(([group, text]) => h(`li.${group}`, text)),
  );

/** Draw into `container` until `signal` fires. Labels are painted as text, never as markup. */
export async function createNetwork(container, layout, signal) {
  await loadLibrary();
  const [nodes, edges] = [new vis.DataSet(), new vis.DataSet()];
  const network = new vis.Network(container, { nodes, edges }, options(layout));
  const repaint = () => {
    network.setOptions(options(layout));
    nodes.update(nodes.get());
  };
  addEventListener("themechange", repaint, { signal });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint, { signal });
  signal.addEventListener("abort", () => network.destroy());
  return { network, nodes, edges };
}
