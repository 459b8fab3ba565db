// Search, and the loaded ontologies as ways in.

import { get, latest } from "../api.js";
import { count, fill, h, number } from "../dom.js";
import { curie, flags, matchedName, notice, ROOT, section, table, termLink } from "../parts.js";
import { go, remember } from "../router.js";
import { childList } from "./term.js";

const HITS = 50;

export async function explorePage({ text = "" }) {
  const overview = await get("overview");
  const results = h("div");
  const search = latest();
  const ontologyRow = ({ id, version, terms }) => [h("b", id), version, number(terms)];
  const start = overview.ontologies.length
    ? h(
        "div.columns",
        section(
          "Top terms",
          await childList(ROOT),
          h("p", h("a", { href: "/graph" }, "Show as a graph")),
        ),
        section(
          "Ontologies",
          table(["Id", "Version", "#Terms"], overview.ontologies.map(ontologyRow)),
        ),
      )
    : notice("No ontology is loaded", ["Add one with ", h("code", "ontogrow load"), "."]);

  async function update() {
    const hits = await search("search", { text: input.value.trim(), limit: HITS });
    const row = (hit) =>
      h("li", h("span.grow", termLink(hit), matchedName(hit)), flags(hit), curie(hit.id));
    const advice = "Try the first letters of each word, a synonym, or a whole id.";
    if (!input.value.trim()) fill(results, start);
    else if (!hits.length) fill(results, notice("No term has such a name", advice));
    else {
      const title = hits.length < HITS ? count(hits.length, "term") : `The best ${HITS}`;
      fill(results, section(title, h("ul.rows", hits.map(row))));
    }
  }

  const input = h("input.large", {
    type: "search",
    value: text,
    maxlength: 500,
    placeholder: "A name, a synonym or an id",
    "aria-label": "Search the terms",
    oninput() {
      remember({ text: input.value });
      return update();
    },
    async onkeydown(event) {
      if (event.key !== "Enter" || !input.value.trim()) return;
      await update();
      const best = results.querySelector("a");
      if (best) go(best.getAttribute("href"));
    },
  });
  await update();
  const content = h("div.page", h("h1", "Explore"), input, results);
  return { title: "Explore", content, shown: () => input.focus() };
}
