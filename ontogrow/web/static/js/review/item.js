// One suggestion or fact: what is proposed, the sentences for it, and where it would stand.

import { address } from "../api.js";
import { count, h, number, plural } from "../dom.js";
import {
  curie,
  flags,
  key,
  label,
  percent,
  relationName,
  section,
  tag,
  termLink,
} from "../parts.js";

const KINDS = { term: "New term", synonym: "New synonym", edge: "New link", fact: "Learned fact" };
const VERDICTS = { accepted: "Accepted", rejected: "Rejected", released: "Accepted" };
const FACT_VERDICTS = { accepted: "Confirmed", rejected: "Struck out" };
const ANCESTORS_SHOWN = 4;

export const verdict = (entry) => (entry.kind === "fact" ? FACT_VERDICTS : VERDICTS)[entry.status];

/** What was decided, with the place that an accepted item got, since a key may have changed it. */
export function outcome(entry) {
  const relation = entry.relation === "is_a" ? "under" : relationName(entry.relation);
  const place = `: ${relation} ${entry.targets.map(label).join(", ")}`;
  return `${verdict(entry)} “${entry.name}”${entry.status === "accepted" ? place : ""}`;
}

/** `acceptWith` is called with the number of an alternative that the curator clicks. */
export function itemView(item, acceptWith) {
  const { entry } = item;
  const figures = [
    entry.score != null &&
      figure(percent(entry.score), entry.kind === "fact" ? "confidence" : "score"),
    item.mentions && figure(number(item.mentions), plural(item.mentions, "mention")),
    item.documents && figure(number(item.documents), plural(item.documents, "document")),
  ];
  const target = (node) => h("span.target", termLink(node), " ", curie(node.id));
  const heading = h(
    "header",
    h("p.eyebrow", h(`span.kind.${entry.kind}`, KINDS[entry.kind]), entry.ontology),
    h("h1", entry.name),
    h(
      "p.proposal",
      h("span.muted", item.scope, " ", relationName(entry.relation)),
      entry.targets.map(target),
    ),
    h(
      "p.figures",
      figures,
      h(
        "span.tags",
        item.methods.map((method) => tag(method)),
      ),
    ),
  );
  const article = h(
    "article",
    heading,
    entry.status !== "pending" && decision(item),
    item.known_parents.length > 0 &&
      h(
        "p.banner.plain",
        termLink({ id: item.term, name: entry.name }),
        " is so far under ",
        item.known_parents.map(listed),
        ".",
      ),
    item.obsolete.map((node) => remark("The ontology has made this name obsolete: ", node)),
    item.elsewhere.map((node) => remark("Another ontology has this name: ", node)),
    item.definition && section("Definition", h("p.prose", item.definition)),
    item.defining_sentence && section("Defined in the text", h("p.prose", item.defining_sentence)),
    section(
      "Evidence",
      item.evidence.map(quotation),
      !item.evidence.length && h("p.muted", "The last run no longer proposes this."),
    ),
  );
  return [article, h("aside", { "aria-label": "In the ontology" }, place(item, acceptWith))];
}

const figure = (value, unit) => h("span", h("b", value), " ", unit);

const listed = (node, place) => [place && ", ", termLink(node)];

const remark = (text, node) => h("p.banner.warning", text, termLink(node), " ", curie(node.id));

function decision(item) {
  const { entry } = item;
  const when = new Date(item.decided_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const term = entry.kind === "term" && item.term;
  return h(
    `p.banner.${entry.status}`,
    h("b", verdict(entry)),
    term && [" as ", termLink({ id: term })],
    ` by ${entry.reviewer}, ${when}.`,
    item.reason && ` Reason: ${item.reason}.`,
    entry.status === "released" && " The loaded release holds it, so it is not exported again.",
  );
}

function quotation(evidence) {
  // The offsets count code points, and JavaScript's strings do not.
  const letters = [...evidence.sentence];
  const part = (from, to) => letters.slice(from, to).join("");
  const [start, end] = [evidence.start ?? 0, evidence.end ?? 0];
  const source = evidence.url
    ? h("a", { href: evidence.url, target: "_blank", rel: "noreferrer" }, evidence.document, " ↗")
    : h("span", evidence.document);
  return h(
    "figure",
    h("blockquote.prose", part(0, start), end > start && h("mark", part(start, end)), part(end)),
    h(
      "figcaption",
      source,
      h("span.title", { title: evidence.title }, evidence.title),
      tag([
        evidence.method,
        ![null, "", evidence.method].includes(evidence.pattern) && ` · ${evidence.pattern}`,
      ]),
    ),
  );
}

function place(item, acceptWith) {
  const { entry, place: term } = item;
  if (!term) return section("Place", h("p.muted", `${entry.targets[0].id} is no longer loaded.`));
  const alternative = (node, place) =>
    h(
      "button.alternative",
      { title: `Accept with ${node.id} instead`, onclick: () => acceptWith(place) },
      h("span.grow", label(node)),
      key(String(place + 1)),
    );
  const names = term.names.map((name) => h("span.chip", { title: name.scope }, name.text));
  return [
    section(entry.kind === "synonym" ? "The term" : "Place", tree(item)),
    item.alternatives.length > 0 && section("Or instead", item.alternatives.map(alternative)),
    (term.definition || names.length > 0) &&
      section(
        `About ${label(term.node)}`,
        term.definition && h("p.muted", term.definition),
        h("p.chips", names.slice(0, 12)),
      ),
  ];
}

function tree({ entry, term: newTerm, place: term, siblings }) {
  const others = siblings.links.map((link) => link.node).filter((node) => node.id !== newTerm);
  const isBefore = (node) => label(node).toLowerCase() < entry.name.toLowerCase();
  const sibling = (node) => h("li", termLink(node), " ", flags({ origin: node.origin }));
  const href = address("/term", { id: term.node.id });
  const more = (amount) =>
    amount > 0 && h("li", h("a.muted", { href }, count(amount, "more", "more")));
  const own = h(`li.own.${entry.kind}`, entry.name);
  const below = h(
    "ul",
    more(siblings.offset),
    others.filter(isBefore).map(sibling),
    entry.kind !== "synonym" && own,
    others.filter((node) => !isBefore(node)).map(sibling),
    more(siblings.total - siblings.offset - siblings.links.length),
  );
  const synonym = entry.kind === "synonym" && h("div.own.synonym", "= ", entry.name);
  let branch = h("li.parent", termLink(term.node), synonym, below);
  for (const node of term.lineage.slice(-ANCESTORS_SHOWN).reverse()) {
    branch = h("li", termLink(node), h("ul", branch));
  }
  return h("ul.tree", branch);
}
