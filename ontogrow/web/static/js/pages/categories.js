// The categories, and what was learned for each.

import { address, get, post } from "../api.js";
import { lineChart } from "../chart.js";
import { count, h, number } from "../dom.js";
import { curie, label, nodeAddress, notice, section, share, table, tag } from "../parts.js";
import { reviewer } from "../reviewer.js";
import { breadcrumbs, rivals } from "./term.js";

const ROWS = 50;

export const categoriesPage = ({ id }) => (id ? oneCategory(id) : allCategories());

async function allCategories() {
  const categories = await get("categories");
  const names = new Map(categories.map(({ node }) => [node.id, label(node)]));
  const row = (category) => [
    h("a", { href: address("/categories", { id: category.node.id }) }, label(category.node)),
    h("span.muted", names.get(category.parent)),
    category.node.mutex_group && tag(category.node.mutex_group),
    number(category.seeds),
    number(category.node.facts),
  ];
  const rows = categories
    .toSorted((a, b) => b.node.facts - a.node.facts || b.seeds - a.seeds)
    .map(row);
  const advice = ["Load an ontology, or give seeds to ", h("code", "ontogrow learn"), "."];
  const content = h(
    "div.page",
    h("h1", "Categories"),
    h("p.muted", "The branches for which instances are learned from the text."),
    rows.length
      ? table(["Category", "Within", "Exclusion group", "#Seeds", "#Learned"], rows)
      : notice("No categories yet", advice),
  );
  return { title: "Categories", content };
}

async function oneCategory(id) {
  const filters = { kind: "fact", branch: id };
  const [{ term, seeds, patterns, curve }, facts] = await Promise.all([
    get("category", { id }),
    get("queue", { ...filters, status: "any", limit: ROWS }),
  ]);
  const factLink = (fact) =>
    h("a", { href: nodeAddress({ ...fact, origin: "learned" }) }, fact.name);
  const factRow = (fact) => [factLink(fact), share(fact.score), verdictButtons(fact)];
  const patternRow = (p) => [h("code", p.text), share(p.precision), String(p.iteration)];
  const seed = (fact) => h(`span.chip.${fact.status}`, factLink(fact));
  const titled = (amount, noun) =>
    count(amount, noun) + (amount > ROWS ? `, the best ${ROWS}` : "");
  // The curve also counts the seeds that were given, unlike the table beside it.
  const series = { facts: "facts in all", seeds: "seeds in all" };
  const learned = h(
    "div.columns",
    section(
      titled(facts.total, "learned fact"),
      facts.total && table(["Name", "#Confidence", "#Decision"], facts.entries.map(factRow)),
    ),
    h(
      "div",
      curve.length > 0 && section("Learning curve", lineChart(curve, series)),
      section(count(seeds.length, "starting seed"), h("p.chips", seeds.map(seed))),
      section(
        titled(patterns.length, "pattern"),
        patterns.length > 0 &&
          table(["Context", "#Precision", "#Iteration"], patterns.slice(0, ROWS).map(patternRow)),
      ),
      rivals(term),
    ),
  );
  const advice = [
    "Only the lowest categories get seeds, once ",
    h("code", "ontogrow learn"),
    " has found their names in the text.",
  ];
  const content = h(
    "div.page",
    breadcrumbs(term),
    h("h1", label(term.node)),
    h("p.tags", curie(id), tag("category", "category")),
    h(
      "p.buttons",
      facts.total &&
        h("a.button.primary", { href: address("/review", filters) }, "Review the facts"),
      h("a.button", { href: nodeAddress(term.node) }, "Term page"),
      h("a.button", { href: address("/graph", { id }) }, "Graph"),
    ),
    facts.total || seeds.length ? learned : notice("Nothing learned here", advice),
  );
  return { title: label(term.node), content };
}

/** Confirm and strike out. Pressing the one that holds takes it back. */
function verdictButtons(fact) {
  let { status } = fact;
  const draw = () => buttons.forEach((button) => (button.ariaPressed = button.value === status));
  const button = (action, name, sign) => {
    const onclick = async () => {
      const body = { ids: [fact.id], reviewer: reviewer(), overrule: status !== "pending" };
      [{ status }] = await post(status === `${action}ed` ? "undo" : action, body);
      draw();
    };
    const attributes = { value: `${action}ed`, title: name, "aria-label": `${name} ${fact.name}` };
    return h("button.icon.verdict", { ...attributes, onclick }, sign);
  };
  const buttons = [button("accept", "Confirm", "✓"), button("reject", "Strike out", "✕")];
  draw();
  return buttons;
}
