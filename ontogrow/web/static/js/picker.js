// A type-ahead over the loaded and the accepted terms.

import { latest } from "./api.js";
import { fill, h } from "./dom.js";
import { curie, flags, label, matchedName } from "./parts.js";

const HITS = 12;
let pickers = 0;

/** `choose` gets the chosen hit, and `offers` says which hits are listed. */
export function picker(name, choose, { placeholder = name, offers = () => true } = {}) {
  const id = `picker-${++pickers}`;
  const search = latest();
  let hits = [];
  let active = 0;
  let isWaiting = false;
  let hasPressedEnter = false;

  function draw(message) {
    const option = (hit, place) =>
      h(
        "li",
        {
          id: `${id}-${place}`,
          role: "option",
          "aria-selected": String(place === active),
          onclick: () => pick(hit),
        },
        h("span.grow", label(hit), matchedName(hit)),
        flags({ ...hit, is_seed: false }),
        curie(hit.id),
      );
    fill(list, hits.map(option), message && h("li.muted", { role: "presentation" }, message));
    list.hidden = !list.children.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", hits.length ? `${id}-${active}` : "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function close() {
    hits = [];
    draw();
  }

  function pick(hit) {
    input.value = "";
    close();
    choose(hit);
  }

  async function oninput() {
    [isWaiting, hasPressedEnter] = [true, false];
    const text = input.value.trim();
    const found = await search("search", { text, limit: HITS }).catch((error) => error);
    isWaiting = false;
    if (document.activeElement !== input) return;
    hits = found instanceof Error ? [] : found.filter(offers);
    active = 0;
    draw(found.message ?? (text && !hits.length && "No term has such a name."));
    if (hasPressedEnter && hits.length) pick(hits[0]);
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && hits.length) {
      active = (active + step + hits.length) % hits.length;
      draw();
    } else if (event.key === "Enter" && input.value.trim()) {
      // A fast typist must get the best hit for the whole text, not for its first letters.
      if (isWaiting) hasPressedEnter = true;
      else if (hits.length) pick(hits[active]);
    } else if (event.key === "Escape" && input.value) {
      input.value = "";
      close();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const input = h("input", {
    role: "combobox",
    placeholder,
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 500,
    "aria-label": name,
    "aria-controls": id,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    oninput,
    onkeydown,
    onblur: close,
  });
  const keepFocus = (event) => event.preventDefault();
  const list = h("ul", { id, role: "listbox", hidden: true, onmousedown: keepFocus });
  list.ariaLabel = "Matching terms";
  return Object.assign(h("div.picker", input, list), { input });
}
