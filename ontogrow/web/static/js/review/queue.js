// The list of entries: which are loaded, which one is current, which are selected.
// A decided entry stays in its place until the list is loaded again, so that nothing jumps.

import { get, latest } from "../api.js";
import { fill, h } from "../dom.js";
import { label, percent, relationName } from "../parts.js";

const PAGE = 100;
const MARKS = { accepted: "✓", released: "✓", rejected: "✕" };

function proposal({ kind, relation }) {
  if (kind === "synonym" || kind === "fact") return relationName(relation);
  const what = kind === "edge" ? "link" : "term";
  return relation === "is_a" ? `${what} under` : `${what}, ${relationName(relation)}`;
}

export class Queue {
  entries = new Map();
  counts = {};
  selected = new Set();
  current = null;
  #rows = new Map();
  #fetchFirst = latest();
  #loadingMore = null;
  #hasMore = false;

  /** `open` is called with an id that the curator clicks, and `changed` when the selection does. */
  constructor(filters, { open, changed }) {
    Object.assign(this, { filters, open, changed });
    const onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.element;
      if (scrollHeight - scrollTop < 3 * clientHeight) this.loadMore();
    };
    this.element = h("ol.entries", { "aria-label": "Queue", onscroll });
  }

  async load() {
    const page = await this.#fetchFirst("queue", { ...this.filters, limit: PAGE });
    this.entries = new Map();
    this.#rows.clear();
    this.selected.clear();
    fill(this.element).scrollTop = 0;
    this.#add(page);
  }

  /** Callers share the request that is under way. */
  async loadMore() {
    if (!this.#hasMore) return;
    this.#loadingMore ??= this.#fetchMore().finally(() => (this.#loadingMore = null));
    await this.#loadingMore;
  }

  async #fetchMore() {
    const { entries } = this;
    const status = this.filters.status ?? "pending";
    const matching = [...entries.values()].filter((e) => [e.status, "any"].includes(status));
    // The pages overlap, because colleagues take entries out of the queue meanwhile.
    const offset = Math.max(0, matching.length - PAGE);
    const page = await get("queue", { ...this.filters, offset, limit: 2 * PAGE });
    // Other filters may have replaced the list meanwhile.
    if (entries === this.entries) this.#add(page, offset);
  }

  /** The id before or after the current one, leaving out the decided ones if `pendingOnly`. */
  neighbour(step, { pendingOnly = false } = {}) {
    const ids = [...this.entries.keys()];
    const place = ids.indexOf(this.current);
    if (ids.length - place < PAGE / 4) this.loadMore();
    if (!pendingOnly) return ids[place + step];
    const onward = [...ids.slice(place + 1), ...ids.slice(0, Math.max(place, 0))];
    return onward.find((id) => this.entries.get(id).status === "pending");
  }

  setCurrent(id) {
    const before = this.current;
    this.current = id;
    this.#mark(before);
    this.#mark(id);
    this.#rows.get(id)?.scrollIntoView({ block: "nearest" });
  }

  update(entry) {
    const before = this.entries.get(entry.id);
    if (!before || JSON.stringify(before) === JSON.stringify(entry)) return;
    this.counts[before.status] -= 1;
    this.counts[entry.status] = (this.counts[entry.status] ?? 0) + 1;
    this.entries.set(entry.id, entry);
    const row = this.#rows.get(entry.id);
    row.replaceWith(this.#row(entry));
    this.#mark(entry.id);
  }

  select(ids, isSelected) {
    for (const id of ids.filter((id) => this.entries.has(id))) {
      this.selected[isSelected ? "add" : "delete"](id);
      this.#mark(id);
    }
    this.changed();
  }

  #add(page, offset = 0) {
    this.counts = page.counts;
    this.#hasMore = offset + page.entries.length < page.total;
    for (const entry of page.entries.filter((entry) => !this.entries.has(entry.id))) {
      this.entries.set(entry.id, entry);
      this.element.append(this.#row(entry));
    }
    this.changed();
  }

  #row(entry) {
    const box = h("input", {
      type: "checkbox",
      tabindex: -1,
      "aria-label": `Select ${entry.name}`,
      onclick: (event) => this.select(this.#span(entry.id, event.shiftKey), box.checked),
    });
    const mark = MARKS[entry.status];
    const row = h(
      `li.${entry.status}`,
      h("label", box),
      h(
        "button",
        { tabindex: -1, onclick: () => this.open(entry.id) },
        h("span.name", entry.name),
        mark
          ? h("span.mark", { role: "img", "aria-label": entry.status }, mark)
          : h("span.mark", percent(entry.score)),
        h(
          "small",
          h(`span.kind.${entry.kind}`, proposal(entry)),
          " ",
          entry.targets.map(label).join(", "),
        ),
      ),
    );
    this.#rows.set(entry.id, row);
    return row;
  }

  /** With Shift, all from the last selected entry to this one. */
  #span(id, isExtending) {
    const ids = [...this.entries.keys()];
    const from = isExtending ? ([...this.selected].at(-1) ?? this.current) : id;
    const places = [from, id].map((end) => ids.indexOf(this.entries.has(end) ? end : id));
    return ids.slice(Math.min(...places), Math.max(...places) + 1);
  }

  #mark(id) {
    const row = this.#rows.get(id);
    if (!row) return;
    row.ariaCurrent = id === this.current ? "true" : null;
    row.querySelector("input").checked = this.selected.has(id);
  }
}
