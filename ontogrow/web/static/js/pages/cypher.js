// A console for read-only Cypher.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { field, key, submitOnCtrlEnter } from "../parts.js";
import { remember } from "../router.js";
import { resultView } from "./results.js";

const EXAMPLE =
  "MATCH (child:Term)-[link:IS_A]->(parent:Term)\nRETURN child, link, parent\nLIMIT 25";

export async function cypherPage({ query, name, view, ...given }, signal) {
  const saved = await get("queries");
  const editor = h("textarea.code", {
    rows: 7,
    spellcheck: "false",
    "aria-label": "Query",
    oninput: () => askParameters(),
  });
  const fields = h("div.parameters");
  const results = h("div.stack");
  let drawing;
  const values = () => Object.fromEntries(new FormData(form));

  const chosen = () => saved.find((choice) => choice.query === editor.value);

  /** A box for each $parameter of the query. In the address, their names keep the $. */
  function askParameters(start = values()) {
    const names = new Set(editor.value.replace(/'[^']*'|"[^"]*"/g, "").match(/\$\w+/g));
    const box = (name) => {
      const example = chosen()?.parameters[name.slice(1)];
      const placeholder = example && `such as ${example}`;
      return field(name, h("input", { name, value: start[name], placeholder, required: true }));
    };
    fill(fields, [...names].map(box));
    links.forEach((link, place) => (link.ariaCurrent = saved[place] === chosen() || null));
  }

  function runOrAsk() {
    const empty = fields.querySelector("input:invalid");
    if (!empty) return run();
    fill(results);
    empty.focus();
  }

  function choose(choice) {
    editor.value = choice.query;
    askParameters();
    return runOrAsk();
  }

  async function run() {
    const question = chosen() ? { name: chosen().name } : { query: editor.value };
    const state = { ...question, ...values() };
    remember({ ...state, view });
    drawing?.abort();
    const turn = AbortSignal.any([signal, (drawing = new AbortController()).signal]);
    const parameters = Object.entries(values()).map(([name, text]) => [name.slice(1), text]);
    fill(results, h("p.muted", "Running…"));
    try {
      const answer = await post("query", {
        ...question,
        parameters: Object.fromEntries(parameters),
      });
      const onView = (next) => remember({ ...state, view: (view = next) });
      if (!turn.aborted) await resultView(results, answer, view, onView, turn);
    } catch (error) {
      if (!turn.aborted) fill(results, h("pre.banner.rejected", { role: "alert" }, error.message));
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    run();
  }

  const handlers = { onsubmit, onkeydown: submitOnCtrlEnter };
  const submit = h("button.primary", "Run", key("Ctrl ↵"));
  const form = h("form.stack", handlers, editor, h("div.run", fields, submit));
  const links = saved.map((choice) =>
    h(
      "button.saved",
      { onclick: () => choose(choice) },
      h("b", choice.name),
      h("small", choice.purpose),
    ),
  );
  const named = saved.find((choice) => choice.name === name);
  editor.value = named?.query ?? query ?? EXAMPLE;
  askParameters(given);
  const content = h(
    "div.page.console",
    h("div.stack", h("h1", "Cypher"), form, results),
    h("aside", h("h2", "Named queries"), links),
  );
  return { title: "Cypher", content, shown: () => (named || query ? runOrAsk() : editor.focus()) };
}
