// Single-key shortcuts, and the list of them.

import { h } from "./dom.js";
import { dialog } from "./parts.js";

const HELP = [
  ["a", "Accept, or confirm a fact"],
  ["1 2", "Accept with that alternative instead"],
  ["e", "Edit, then accept"],
  ["p", "Choose another parent"],
  ["y", "Accept as a synonym"],
  ["t", "Accept a synonym as a new term"],
  ["r", "Reject, with a reason"],
  ["R", "Reject at once"],
  ["s", "Skip"],
  ["j k", "Next, previous"],
  ["x", "Select, to decide several at once"],
  ["J", "Select and go on"],
  ["Esc", "Clear the selection"],
  ["u", "Undo"],
  ["f", "Filter the queue"],
  ["/", "Find a term"],
  ["?", "This list"],
];
const REPEATING = new Set(["j", "k", "J", "ArrowDown", "ArrowUp"]);

/** Run `actions[key]` on a key press, until `signal` fires. */
export function bind(actions, signal) {
  const listener = (event) => {
    const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (localStorage.shortcuts === "off" || document.querySelector("dialog[open]")) return;
    // Caps Lock must not turn "reject, with a reason" into "reject at once".
    const name =
      event.key.length === 1 && event.getModifierState("CapsLock") && !event.shiftKey
        ? event.key.toLowerCase()
        : event.key;
    if (isTyping || isChord || !Object.hasOwn(actions, name)) return;
    event.preventDefault();
    // A key held down must not decide a hundred items.
    if (!event.repeat || REPEATING.has(name)) actions[name]();
  };
  addEventListener("keydown", listener, { signal });
}

export function showKeys() {
  const row = ([keys, purpose]) =>
    h(
      "div",
      h(
        "dt",
        keys.split(" ").map((name) => h("kbd", name)),
      ),
      h("dd", purpose),
    );
  const enabled = h("input", {
    type: "checkbox",
    checked: localStorage.shortcuts !== "off",
    onchange: () => (localStorage.shortcuts = enabled.checked ? "on" : "off"),
  });
  dialog("Keyboard", [h("dl.keys", HELP.map(row)), h("label.check", enabled, "Use these keys")]);
}
