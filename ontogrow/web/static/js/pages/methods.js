// How often the curators accept what each method proposes.

import { address, get } from "../api.js";
import { h, number } from "../dom.js";
import { notice, share, table } from "../parts.js";

export async function methodsPage() {
  const rates = await get("acceptance");
  const row = ({ method, accepted, rejected, rate }) => [
    h("a", { href: address("/review", { method }) }, method),
    number(accepted),
    number(rejected),
    share(rate),
  ];
  const start = h("a.button", { href: "/review" }, "Start reviewing");
  const content = h(
    "div.page.narrow",
    h("h1", "Methods"),
    h("p.muted", "A decision counts for every method that proposed the item."),
    rates.length
      ? table(["Method", "#Accepted", "#Rejected", "#Acceptance rate"], rates.map(row))
      : notice("No decisions yet", "The rates appear as you accept and reject.", start),
  );
  return { title: "Methods", content };
}
