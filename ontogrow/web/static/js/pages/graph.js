// The neighbourhood of a term as a graph that grows with each click.

import { address, get } from "../api.js";
import { count, fill, h, number } from "../dom.js";
import { createNetwork, exclusionStyle, legend, shortened } from "../network.js";
import { curie, flags, label, nodeAddress, relationName, ROOT } from "../parts.js";
import { remember } from "../router.js";
import { childList } from "./term.js";

// However many children a term has, they come a few at a time.
const BATCH = { children: 12, instances: 6 };
const MOST_REOPENED = 30;
const LAYOUT = {
  layout: {
    hierarchical: { direction: "LR", levelSeparation: 290, nodeSpacing: 58, treeSpacing: 70 },
  },
  physics: false,
  edges: { smooth: { type: "cubicBezier", forceDirection: "horizontal", roundness: 0.5 } },
};
const LEGEND = {
  asserted: "asserted term",
  category: "category",
  accepted: "accepted",
  learned: "learned fact",
  plain: "★ seed",
  exclusion: "excludes",
};

export async function graphPage({ id = ROOT, open = "" }, signal) {
  const first = await get("term", { id });
  const canvas = h("div.canvas", {
    role: "img",
    "aria-label": `Graph around ${label(first.node)}`,
  });
  const card = h("aside.card", { "aria-label": "The chosen node", tabindex: -1 });
  const content = h("div.graph", canvas, card, legend(LEGEND));

  async function shown() {
    const graph = new Graph(await createNetwork(canvas, LAYOUT, signal), card);
    graph.onChange = () =>
      signal.aborted || remember({ id, open: [...graph.opened].slice(1).join("|") });
    graph.add(first.node, 0);
    for (const other of [id, ...open.split("|").slice(0, MOST_REOPENED)]) {
      if (graph.known.has(other)) await graph.expand(other);
    }
    graph.network.fit({ maxZoomLevel: 1 });
  }
  return { title: `Graph of ${label(first.node)}`, content, shown };
}

class Graph {
  known = new Map();
  opened = new Set();
  #rivals = new Map();
  #waiting = { nodes: [], edges: [] };

  constructor(drawing, card) {
    Object.assign(this, drawing, { card });
    this.network.on("click", ({ nodes: [id] }) => id && this.#choose(id));
  }

  add(node, level) {
    if (this.known.has(node.id)) return;
    this.known.set(node.id, node);
    const kind = node.obsolete ? "obsolete" : node.is_category ? "category" : node.origin;
    const below = node.children ? `  (${number(node.children)})` : "";
    const text = `${node.is_seed ? "★ " : ""}${shortened(label(node))}${below}`;
    this.#waiting.nodes.push({ id: node.id, label: text, group: kind, level });
  }

  /** Each change lays the whole graph out again, so changes are drawn together. */
  #flush() {
    for (const [id, rivals] of this.#rivals) {
      for (const rival of rivals.filter((other) => this.known.has(other.id))) {
        const [from, to] = [id, rival.id].sort();
        this.#waiting.edges.push({ id: `${from} excludes ${to}`, from, to, ...exclusionStyle() });
      }
    }
    this.nodes.update(this.#waiting.nodes.splice(0));
    this.edges.update(this.#waiting.edges.splice(0));
  }

  async expand(id) {
    this.#flush();
    const node = this.known.get(id);
    if (node.origin === "learned") return this.#describe(node);
    const term = await get("term", { id });
    await this.#describe(node, term);
    if (this.opened.has(id)) return;
    this.opened.add(id);
    this.#rivals.set(id, term.rivals);
    const { level } = this.nodes.get(id);
    for (const link of term.links) {
      this.add(link.node, level - 1);
      this.#link(id, link, link.node.id);
    }
    if (node.children) await this.#addBelow(id, "children", 0);
    if (node.facts) await this.#addBelow(id, "instances", 0);
    this.#flush();
    this.onChange();
  }

  async #choose(id) {
    const { more } = this.nodes.get(id);
    const anchor = more?.[0] ?? id;
    const [scale, before] = [this.network.getScale(), this.network.getPosition(anchor)];
    const view = this.network.getViewPosition();
    await (more ? this.#addBelow(...more).then(() => this.#flush()) : this.expand(id));
    // The layout moves every node; the view follows the one that was clicked.
    const after = this.network.getPosition(anchor);
    const position = { x: view.x + after.x - before.x, y: view.y + after.y - before.y };
    this.network.moveTo({ position, scale });
    this.network.focus(anchor, { scale, locked: false, animation: { duration: 250 } });
  }

  async #addBelow(id, what, offset) {
    const page = await get(what, { id, offset, limit: BATCH[what] });
    const level = this.nodes.get(id).level + 1;
    for (const link of page.links) {
      this.add(link.node, level);
      this.#link(link.node.id, link, id);
    }
    const [moreId, next] = [`more ${what} of ${id}`, offset + page.links.length];
    this.edges.remove(moreId);
    this.nodes.remove(moreId);
    if (next >= page.total) return;
    const text = `+ ${number(page.total - next)} more ${what === "children" ? what : "facts"}`;
    this.#waiting.nodes.push({
      id: moreId,
      label: text,
      group: "more",
      level,
      more: [id, what, next],
    });
    this.#waiting.edges.push({ id: moreId, from: moreId, to: id, dashes: true, arrows: "" });
  }

  #link(from, { relation, origin }, to) {
    const text = ["is_a", "instance_of"].includes(relation) ? undefined : relationName(relation);
    const id = `${from} ${relation} ${to}`;
    this.#waiting.edges.push({ id, from, to, label: text, dashes: origin !== "asserted" });
  }

  /** The card lists the children too: for the keyboard, and to find one among thousands. */
  #childButton(parent, node, link) {
    const onclick = async () => {
      this.add(node, this.nodes.get(parent).level + 1);
      this.#link(node.id, link, parent);
      this.#flush();
      await this.#choose(node.id);
      this.card.focus();
    };
    return h("button.link", { onclick }, label(node));
  }

  async #describe(node, term) {
    const button = (child, link) => this.#childButton(node.id, child, link);
    const children = node.children && (await childList(node.id, button));
    this.network.selectNodes([node.id]);
    const centre = h("a.button", { href: address("/graph", { id: node.id }) }, "Start from here");
    const excluded = term?.rivals.length;
    fill(
      this.card,
      h("h1", label(node)),
      h("p.tags", term && curie(node.id), flags(node)),
      term?.definition && h("p.muted", term.definition),
      excluded &&
        h("p", `Group ${node.mutex_group}; excludes ${count(excluded, "category", "categories")}.`),
      h(
        "p.buttons",
        h("a.button", { href: nodeAddress(node) }, term ? "Term page" : "Its evidence"),
        term && centre,
      ),
      children,
    );
  }
}
