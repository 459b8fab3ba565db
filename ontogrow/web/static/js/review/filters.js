// The controls above the queue.

import { fill, h, number } from "../dom.js";
import { label, select } from "../parts.js";
import { picker } from "../picker.js";

const STATUSES = ["pending", "accepted", "rejected", "released"];
const KINDS = [
  ["", "All suggestions"],
  ["term", "New terms"],
  ["synonym", "Synonyms"],
  ["edge", "Links"],
  ["fact", "Learned facts"],
];

/** Edits `filters` in place, and calls `changed`. `branch` is the node of the branch, if any. */
export function filterBar(filters, overview, branch, changed) {
  function set(name, value) {
    filters[name] = value;
    changed();
  }

  const menu = (name, options) =>
    select(options, filters[name] ?? "", {
      "aria-label": name[0].toUpperCase() + name.slice(1),
      onchange(event) {
        set(name, event.target.value);
        // After a choice by mouse, the next key is meant for the queue.
        if (isPointing) event.target.blur();
      },
    });
  const named = (all, names) => [["", all], ...names.map((name) => [name, name])];
  let isPointing = false;

  const branchPlace = h("div");
  function showBranch(node) {
    const choose = (next) => {
      showBranch(next);
      set("branch", next?.id);
    };
    const options = { placeholder: "Any branch", offers: (hit) => !hit.obsolete };
    const chosen = () =>
      h(
        "button.chosen",
        { "aria-label": `Clear the branch ${label(node)}`, onclick: () => choose(null) },
        h("span", label(node)),
        "×",
      );
    fill(branchPlace, node ? chosen() : picker("Branch", choose, options));
  }
  showBranch(branch);

  const text = h("input", {
    type: "search",
    value: filters.text,
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    oninput: () => set("text", text.value),
    onkeydown: (event) => ["Enter", "Escape"].includes(event.key) && text.blur(),
  });

  const tabs = h("div.tabs", { role: "group", "aria-label": "Status" });
  const buttons = STATUSES.map((status) => h("button", { onclick: () => set("status", status) }));
  fill(tabs, buttons);
  function showCounts(counts) {
    STATUSES.forEach((status, place) => {
      const button = fill(buttons[place], h("b", number(counts[status] ?? 0)), " ", status);
      button.ariaPressed = status === (filters.status ?? "pending");
      button.hidden = status === "released" && !counts.released;
    });
  }

  const element = h(
    "div.filters",
    { onpointerdown: () => (isPointing = true), onkeydown: () => (isPointing = false) },
    tabs,
    text,
    menu("kind", KINDS),
    menu("method", named("Any method", overview.methods)),
    menu("ontology", named("Any ontology", overview.suggested_for)),
    branchPlace,
  );
  return { element, showCounts, focus: () => text.focus() };
}
