// Small pieces that several pages show.

import { address } from "./api.js";
import { fill, h } from "./dom.js";

const RELATIONS = {
  is_a: "is a",
  part_of: "part of",
  synonym: "synonym of",
  instance_of: "instance of",
  replaced_by: "replaced by",
  "skos:related": "related to",
};
export const ROOT = "ontogrow:root";

export const relationName = (relation) =>
  Object.hasOwn(RELATIONS, relation) ? RELATIONS[relation] : relation;

export const label = (node) => (node.id === ROOT ? "All ontologies" : (node.name ?? node.id));

export const nodeAddress = (node) =>
  node.origin === "learned"
    ? address("/review", { kind: "fact", status: "any", item: node.id })
    : address("/term", { id: node.id });

export const termLink = (node) => h("a", { href: nodeAddress(node), title: node.id }, label(node));

/** The synonym by which a search found a term, if it was not its label. */
export const matchedName = (hit) => hit.match && hit.match !== hit.name && h("small", hit.match);

export const curie = (id) => h("span.curie", id);

export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);

export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);

export const flags = (node) => [
  node.origin === "accepted" && tag("accepted", "accepted"),
  node.obsolete && tag("obsolete", "rejected"),
  node.is_category && tag("category", "category"),
  node.is_seed && tag("seed", "seed"),
];

export const section = (title, ...content) => h("section.block", h("h2", title), content);

export const field = (name, control) => h("label.field", h("span", name), control);

/** What a page shows in place of its content: why there is none, and what to do. */
export const notice = (title, text, ...actions) =>
  h("div.notice", h("h2", title), h("p", text), actions);

export function select(options, chosen, attributes = {}) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, options.map(option));
}

/** A table. A heading that starts with # is that of a column of numbers. */
export function table(headings, rows) {
  const kind = (column) => (headings[column].startsWith("#") ? ".numeric" : "");
  const heading = (text, column) => h(`th${kind(column)}`, text.replace(/^#/, ""));
  const row = (cells) =>
    h(
      "tr",
      cells.map((cell, column) => h(`td${kind(column)}`, cell)),
    );
  const content = h("table", h("thead", h("tr", headings.map(heading))), h("tbody", rows.map(row)));
  return h("div.table", { tabindex: 0 }, content);
}

export const percent = (share) => (share == null ? "–" : `${Math.round(share * 100)}%`);

export const share = (value) =>
  h("span.share", value != null && h("meter", { value, "aria-hidden": "true" }), percent(value));

let toastTimer;

export function toast(message, { isError = false } = {}) {
  const place = document.querySelector("#toast");
  const content = h(isError ? "div.error" : "div", message);
  fill(place, content);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => content.remove(), isError ? 15_000 : 4_000);
}

/** For a form's `onkeydown`: in a text area, Enter alone starts a new line. */
export function submitOnCtrlEnter({ key, ctrlKey, metaKey, currentTarget }) {
  if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
}

/** A modal form. It stays open, with the message, if `submit` fails. */
export function dialog(title, content, { submit, action = "Save", tone = "primary" } = {}) {
  const fault = h("p.fault", { role: "alert" });
  const close = () => element.close();
  const confirm = submit && h(`button.${tone}`, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!submit || form.ariaBusy === "true") return;
    form.ariaBusy = true;
    try {
      await submit();
      close();
    } catch (error) {
      fill(fault, error.message);
    }
    form.ariaBusy = false;
  };
  const cancel = h("button", { type: "button", onclick: close }, submit ? "Cancel" : "Close");
  const buttons = h("footer", cancel, confirm);
  const handlers = { onsubmit, onkeydown: submitOnCtrlEnter };
  const form = h("form", handlers, h("h2", title), content, fault, buttons);
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, form);
  document.body.append(element);
  element.showModal();
  return form;
}
