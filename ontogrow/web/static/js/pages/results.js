// A query's answer as a table or a graph, and as a file.

import { count, download, fill, h } from "../dom.js";
import { createNetwork, legend, shortened } from "../network.js";
import { table, termLink } from "../parts.js";

const MOST_NODES = 300;
const LAYOUT = {
  layout: { randomSeed: 1, improvedLayout: false },
  physics: {
    solver: "forceAtlas2Based",
    forceAtlas2Based: { avoidOverlap: 0.6, springLength: 130 },
    stabilization: { iterations: 200 },
  },
  edges: { smooth: false },
};
// Three decimals, or three digits of a smaller number. The downloads have every digit.
const ROUNDED = { maximumSignificantDigits: 3, roundingPriority: "morePrecision" };
const GROUPS = { Term: "asserted", Instance: "learned", Suggestion: "accepted" };
const LEGEND = { asserted: "term", learned: "instance", accepted: "suggestion", other: "other" };

export function resultView(place, answer, view, onView, signal) {
  const graph = graphOf(answer.rows);
  const body = h("div");
  const views = ["table", "graph"].map((name) =>
    h(
      "button",
      { disabled: name === "graph" && !graph.nodes.size, onclick: () => show(name) },
      name,
    ),
  );

  async function show(name) {
    views.forEach((button) => (button.ariaPressed = button.textContent === name));
    onView(name === "graph" ? name : undefined);
    if (name === "table") {
      // A space keeps a column called "#…" from being read as one of numbers.
      const headings = answer.columns.map((column) => ` ${column}`);
      const cells = answer.rows.map((row) => row.map(cell));
      return fill(body, table(headings, cells));
    }
    const canvas = h("div.canvas", { role: "img", "aria-label": "The answer as a graph" });
    const cut = graph.nodes.size > MOST_NODES && h("p.muted", `The first ${MOST_NODES} nodes.`);
    fill(body, cut, h("div.graph.framed", canvas, legend(LEGEND)));
    const { network, nodes, edges } = await createNetwork(canvas, LAYOUT, signal);
    nodes.add([...graph.nodes.values()].slice(0, MOST_NODES));
    edges.add([...graph.edges.values()]);
    network.stabilize(200);
    network.once("stabilizationIterationsDone", () => network.fit({ maxZoomLevel: 1 }));
  }

  const save = (suffix, write) => {
    const onclick = () => download(`query.${suffix}`, new Blob([write(answer)]));
    return h("button", { onclick }, `Download ${suffix.toUpperCase()}`);
  };
  const rows = count(answer.rows.length, "row");
  const summary = answer.truncated
    ? [`The first ${rows}. `, h("code", "ontogrow query"), " lists them all."]
    : rows;
  const tabs = h("div.tabs", views);
  fill(
    place,
    h("div.buttons", tabs, h("span.grow.muted", summary), save("csv", csv), save("json", json)),
    body,
  );
  return show(view === "graph" && graph.nodes.size ? "graph" : "table");
}

const caption = (node) => String(node.name ?? node.title ?? node.text ?? node.key ?? node._id);

function cell(value) {
  if (value === null) return h("span.muted", "null");
  if (typeof value === "number" && !Number.isInteger(value)) {
    return h("span", { title: value }, value.toLocaleString("en", ROUNDED));
  }
  if (value._label === "Term") return termLink(value);
  if (value._label) return h("span", { title: JSON.stringify(value) }, caption(value));
  if (value._type) return h("code", { title: JSON.stringify(value) }, value._type);
  const items = Array.isArray(value) ? value : value.nodes;
  if (Array.isArray(items)) return items.map((item, place) => [place && ", ", cell(item)]);
  return flat(value);
}

const flat = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));

function graphOf(value, graph = { nodes: new Map(), edges: new Map() }) {
  if (value?._label) {
    const group = GROUPS[value._label] ?? "other";
    graph.nodes.set(value._id, { id: value._id, label: shortened(caption(value)), group });
  } else if (value?._type) {
    const edge = { from: value._from, to: value._to, label: String(value.relation ?? value._type) };
    graph.edges.set(JSON.stringify(edge), edge);
  } else if (value && typeof value === "object") {
    Object.values(value).forEach((part) => graphOf(part, graph));
  }
  return graph;
}

function csv({ columns, rows }) {
  const quoted = (value) => {
    if (value === null || typeof value === "number") return value ?? "";
    // The apostrophe keeps a spreadsheet from running the text as a formula.
    return `"${flat(value)
      .replace(/^\s*[=+\-@]/, "'$&")
      .replaceAll('"', '""')}"`;
  };
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(quoted).join(",")}\r\n`).join("")}`;
}

function json({ columns, rows }) {
  const record = (row) => Object.fromEntries(columns.map((column, place) => [column, row[place]]));
  return JSON.stringify(rows.map(record), null, 1);
}
