// A page for each term.

import { address, get, latest } from "../api.js";
import { count, fill, h, number } from "../dom.js";
import { curie, flags, label, relationName, ROOT, section, tag, termLink } from "../parts.js";

const PAGE = 100;
const WORTH_FILTERING = 15;

export async function termPage({ id = ROOT }) {
  const [term, children] = await Promise.all([get("term", { id }), childList(id)]);
  const { node } = term;
  const button = (text, path, parameters) =>
    h("a.button", { href: address(path, parameters) }, text);
  const link = ({ relation, origin, node: other }) =>
    h(
      "li",
      h("span.relation", relationName(relation)),
      h("span.grow", termLink(other)),
      flags({ origin }),
      curie(other.id),
    );
  const name = ({ text, scope, origin }) =>
    h("li", h("span.grow", text), flags({ origin }), h("span.muted", scope));
  const listed = (title, rows, list = "ul.rows") =>
    rows.length > 0 && section(title, h(list, rows));
  const content = h(
    "div.page",
    breadcrumbs(term),
    h("h1", label(node)),
    h(
      "p.tags",
      curie(node.id),
      flags(node),
      [node.ontology, term.namespace, term.rank].map((text) => text && tag(text)),
    ),
    term.definition && h("p.prose.lead", term.definition),
    h(
      "p.buttons",
      button("Graph", "/graph", { id }),
      button("Suggestions in this branch", "/review", { branch: id }),
      node.is_category && button(count(node.facts, "learned fact"), "/categories", { id }),
      term.suggestion &&
        button("Its decision", "/review", { status: "accepted", item: term.suggestion }),
    ),
    h(
      "div.columns",
      section(count(node.children, "child", "children"), children),
      h(
        "div",
        listed("Parents and links", term.links.map(link)),
        listed("Synonyms", term.names.map(name)),
        listed(
          "Cross-references",
          term.xrefs.map((xref) => h("span.chip", xref)),
          "p.chips",
        ),
        rivals(term),
      ),
    ),
  );
  return { title: label(node), content };
}

export const breadcrumbs = (term) =>
  h(
    "nav.crumbs",
    { "aria-label": "Ancestors" },
    h("a", { href: "/explore" }, "Explore"),
    term.lineage.map(termLink),
  );

export const rivals = (term) =>
  term.rivals.length > 0 &&
  h(
    "details.block",
    h("summary", `Excludes ${count(term.rivals.length, "category", "categories")}`),
    h(
      "p.chips",
      term.rivals.map((node) => h("span.chip", termLink(node))),
    ),
  );

/** A term's children, a page at a time, with a filter if they are many. */
export async function childList(id, link = termLink) {
  const list = h("ul.rows");
  const fetchPage = latest();
  const row = ({ relation, origin, node }) =>
    h(
      "li",
      h("span.grow", link(node, { relation, origin })),
      node.children && h("small.below", count(node.children, "child", "children")),
      relation !== "is_a" && tag("part"),
      flags({ ...node, origin }),
      curie(node.id),
    );

  async function load(offset) {
    const page = await fetchPage("children", { id, text: filter.value, offset, limit: PAGE });
    if (!offset) fill(list, !page.total && h("li.muted", "None."));
    list.append(...page.links.map(row));
    const left = page.total - offset - page.links.length;
    fill(more, `Show more (${number(left)} left)`).hidden = left <= 0;
    return page.total;
  }

  const filter = h("input", {
    type: "search",
    maxlength: 500,
    placeholder: "Filter the children",
    "aria-label": "Filter the children",
    oninput: () => load(0),
  });
  const more = h("button", { onclick: () => load(list.children.length) });
  filter.hidden = (await load(0)) < WORTH_FILTERING;
  return h("div.stack", filter, list, more);
}
