// The neighbourhood of a term as a graph that grows with each click. Parents stand to the left.

import { address, get } from "../api.js";
import { count, fill, h, number } from "../dom.js";
import { createNetwork, exclusionStyle, legend, shortened } from "../network.js";
import { curie, flags, label, nodeAddress, relationName, ROOT } from "../parts.js";
import { remember } from "../router.js";
import { childList } from "./term.js";

// However many children a term has, they come a few at a time.
const BATCH = { children: 10, instances: 5 };
const MOST_REOPENED = 30;
const [COLUMN_WIDTH, ROW_HEIGHT] = [300, 54];
const LAYOUT = {
  layout: { improvedLayout: false },
  physics: false,
  edges: { smooth: { type: "cubicBezier", forceDirection: "horizontal", roundness: 0.5 } },
};
const LEGEND = {
  asserted: "asserted term",
  category: "category",
  accepted: "accepted",
  learned: "learned fact",
  plain: "★ seed",
  exclusion: "excluded by the chosen node",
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
    graph.onOpen = (ids) => signal.aborted || remember({ id, open: ids.slice(1).join("|") });
    graph.add(first.node);
    for (const other of [id, ...open.split("|").slice(0, MOST_REOPENED)]) {
      if (graph.boxes.has(other)) await graph.expand(other);
    }
    graph.network.fit({ maxZoomLevel: 1 });
  }
  return { title: `Graph of ${label(first.node)}`, content, shown };
}

/** Put each column's boxes in the order of those that they came from, and as near as they fit. */
function arrange(boxes) {
  const columns = [...Map.groupBy(boxes, (box) => box.column)];
  for (const [column, members] of columns.sort(([a], [b]) => Math.abs(a) - Math.abs(b))) {
    const wish = (box) => box.source?.y ?? 0;
    members.sort((a, b) => wish(a) - wish(b));
    members.forEach((box, row) => {
      box.x = column * COLUMN_WIDTH;
      box.y = row ? Math.max(wish(box), members[row - 1].y + ROW_HEIGHT) : wish(box);
    });
    const excess = members.reduce((sum, box) => sum + box.y - wish(box), 0) / members.length;
    members.forEach((box) => (box.y -= excess));
  }
}

class Graph {
  boxes = new Map();
  #links = new Map();
  #opened = new Set();

  constructor(drawing, card) {
    Object.assign(this, drawing, { card });
    this.network.on("click", ({ nodes: [id] }) => id && this.#choose(id));
  }

  /** `source` is the box from which the node was reached, `step` columns away. */
  add(node, source, step) {
    if (this.boxes.has(node.id)) return;
    const group = node.obsolete ? "obsolete" : node.is_category ? "category" : node.origin;
    const below = node.children ? ` (${number(node.children)})` : "";
    const text = `${node.is_seed ? "★ " : ""}${shortened(label(node))}${below}`;
    const column = source ? source.column + step : 0;
    this.boxes.set(node.id, { id: node.id, node, text, group, source, column });
  }

  async expand(id) {
    const box = this.boxes.get(id);
    const term = box.node.origin !== "learned" && (await get("term", { id }));
    if (term && !this.#opened.has(id)) {
      this.onOpen([...this.#opened.add(id)]);
      for (const link of term.links) {
        this.add(link.node, box, -1);
        this.#link(id, link, link.node.id);
      }
      if (term.node.children) await this.#addBelow(box, "children", 0);
      if (term.node.facts) await this.#addBelow(box, "instances", 0);
    }
    this.#draw();
    this.#showRivals(id, term ? term.rivals : []);
    this.network.selectNodes([id]);
    await this.#describe(box, term);
  }

  async #choose(id) {
    const { source, loadMore } = this.boxes.get(id);
    await (loadMore ? loadMore() : this.expand(id));
    const view = { scale: this.network.getScale(), locked: false, animation: { duration: 250 } };
    this.network.focus(loadMore ? source.id : id, view);
  }

  async #addBelow(source, what, offset) {
    const page = await get(what, { id: source.id, offset, limit: BATCH[what] });
    for (const link of page.links) {
      this.add(link.node, source, 1);
      this.#link(link.node.id, link, source.id);
    }
    const [id, next] = [`more ${what} of ${source.id}`, offset + page.links.length];
    this.boxes.delete(id);
    this.#links.delete(id);
    if (next >= page.total) return;
    const text = `+ ${number(page.total - next)} more ${what === "children" ? what : "facts"}`;
    const loadMore = () => this.#addBelow(source, what, next).then(() => this.#draw());
    this.boxes.set(id, { id, text, group: "more", source, column: source.column + 1, loadMore });
    this.#links.set(id, { id, from: id, to: source.id, dashes: true });
  }

  #link(from, { relation, origin }, to) {
    const text = ["is_a", "instance_of"].includes(relation) ? undefined : relationName(relation);
    const id = `${from} ${relation} ${to}`;
    this.#links.set(id, { id, from, to, label: text, dashes: origin !== "asserted" });
  }

  #draw() {
    const boxes = [...this.boxes.values()];
    arrange(boxes);
    this.edges.remove(this.edges.getIds().filter((id) => !this.#links.has(id)));
    this.nodes.remove(this.nodes.getIds().filter((id) => !this.boxes.has(id)));
    this.nodes.update(boxes.map(({ id, text, group, x, y }) => ({ id, label: text, group, x, y })));
    this.edges.update([...this.#links.values()]);
  }

  /** Only for the chosen node, since nearly every two categories exclude each other. */
  #showRivals(from, rivals) {
    const [shown, style] = [rivals.filter(({ id }) => this.boxes.has(id)), exclusionStyle()];
    this.edges.add(shown.map(({ id }) => ({ from, to: id, ...style })));
  }

  /** The card lists the children too: for the keyboard, and to find one among thousands. */
  #childButton(source, node, link) {
    const onclick = async () => {
      this.add(node, source, 1);
      this.#link(node.id, link, source.id);
      await this.#choose(node.id);
      this.card.focus();
    };
    return h("button.link", { onclick }, label(node));
  }

  async #describe(box, term) {
    const { node } = box;
    const button = (child, link) => this.#childButton(box, child, link);
    const children = node.children && (await childList(node.id, button));
    const excluded = term && term.rivals.length;
    fill(
      this.card,
      h("h1", label(node)),
      h("p.tags", term && curie(node.id), flags(node)),
      term && term.definition && h("p.muted", term.definition),
      excluded &&
        h("p", `Group ${node.mutex_group}; excludes ${count(excluded, "category", "categories")}.`),
      h(
        "p.buttons",
        h("a.button", { href: nodeAddress(node) }, term ? "Term page" : "Its evidence"),
        term && h("a.button", { href: address("/graph", { id: node.id }) }, "Start from here"),
      ),
      children,
    );
  }
}
