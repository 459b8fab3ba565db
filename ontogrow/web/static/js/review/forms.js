// The dialogs for accepting with edits and for rejecting with a reason.

import { count, fill, h } from "../dom.js";
import { curie, dialog, field, key, label, select } from "../parts.js";
import { picker } from "../picker.js";

const RELATIONS = {
  is_a: "is a",
  part_of: "is part of",
  synonym: "is a synonym of",
  "skos:related": "is related to",
};
const SCOPES = ["exact", "narrow", "broad", "related"];
const REASONS = [
  "Already in the ontology",
  "Out of scope",
  "Not a term",
  "Too specific",
  "Too general",
  "Wrong relation",
];

/** A category from a table of seeds belongs to no ontology. */
const canBeParent = (hit) => !hit.obsolete && Boolean(hit.ontology);

/** `start` may ask for a term in place of a synonym, or the reverse. An edge stays an edge. */
function relationMenu({ kind, relation }, start, onchange) {
  const names = { ...RELATIONS, [relation]: RELATIONS[relation] ?? relation };
  if (kind === "edge") delete names.synonym;
  else if (start === "synonym") relation = "synonym";
  else if (start === "term" && kind === "synonym") relation = "is_a";
  return select(Object.entries(names), relation, { onchange });
}

/**
 * Edit `item`, or the parents and relation of `amount` items at once. `start` is what the curator
 * came for: "name", "parent", "synonym" or "term". `accept` gets the edits.
 */
export function editForm(item, amount, start, accept) {
  const { entry } = item;
  const [isSingle, isEdge] = [amount === 1, entry.kind === "edge"];
  const name = h("input", { value: entry.name, required: true, disabled: isEdge });
  const definition = h("textarea", { rows: 3 }, item.definition);
  const scope = select(
    SCOPES.map((scope) => [scope, scope]),
    item.scope ?? "exact",
  );
  const relation = relationMenu(entry, start, draw);
  const isSynonym = () => relation.value === "synonym";

  let parents = entry.targets;
  // The first choice takes the place of what was proposed; later ones add to it.
  let isProposal = entry.status === "pending" || start !== "name";
  const chosen = h("div.chips");
  const addParent = (node) => {
    const others = isProposal || isSynonym() ? [] : parents.filter(({ id }) => id !== node.id);
    [parents, isProposal] = [[...others, node], false];
    draw();
  };
  const finder = picker("Find a parent", addParent, { offers: canBeParent });
  const useSentence = () => (definition.value = item.defining_sentence);
  const scopeField = field("Scope", scope);
  const definitionField = h(
    "div",
    field("Definition", definition),
    item.defining_sentence &&
      h("button.link", { type: "button", onclick: useSentence }, "Use the defining sentence"),
  );

  function draw() {
    const remove = (node) => {
      parents = parents.filter((other) => other !== node);
      draw();
      finder.input.focus();
    };
    const chip = (node) =>
      h(
        "button.chosen",
        {
          type: "button",
          "aria-label": `Remove ${label(node)} ${node.id}`,
          onclick: () => remove(node),
        },
        h("span", label(node), " ", curie(node.id)),
        "×",
      );
    fill(chosen, parents.map(chip));
    const adds = parents.length && !isProposal && !isSynonym();
    finder.input.placeholder = adds ? "Add a further parent" : "Type to choose another term";
    scopeField.hidden = !isSynonym();
    definitionField.hidden = isSynonym() || isEdge || !isSingle;
  }

  function submit() {
    if (finder.input.value.trim())
      throw new Error("Choose a term from the list, or clear the box.");
    return accept({
      name: isSingle ? name.value : undefined,
      definition: definitionField.hidden ? undefined : definition.value,
      scope: isSynonym() ? scope.value : undefined,
      relation: relation.value,
      parents: parents.map((node) => node.id),
    });
  }

  draw();
  const content = [
    isSingle && field("Name", name),
    h("div.pair", field("Relation", relation), scopeField),
    h("div.field", chosen, finder),
    definitionField,
  ];
  const title = isSingle ? "Edit and accept" : `Accept ${count(amount, "suggestion")}`;
  dialog(title, content, { submit, action: ["Accept", key("↵")] });
  (start === "name" && isSingle && !isEdge ? name : finder.input).focus();
}

export function rejectForm(reject) {
  const choose = (text) => {
    reason.value = text;
    form.requestSubmit();
  };
  const reason = h("input", {
    autofocus: true,
    onkeydown(event) {
      if (reason.value || !REASONS[event.key - 1]) return;
      event.preventDefault();
      choose(REASONS[event.key - 1]);
    },
  });
  const choice = (text, place) =>
    h(
      "button.alternative",
      { type: "button", onclick: () => choose(text) },
      h("span.grow", text),
      key(String(place + 1)),
    );
  const content = [h("div.reasons", REASONS.map(choice)), field("Another reason, or none", reason)];
  const form = dialog("Why reject?", content, {
    // It closes at once, so that the next key press is for the next item.
    submit: () => void reject(reason.value),
    action: ["Reject", key("↵")],
    tone: "danger",
  });
  return form;
}
