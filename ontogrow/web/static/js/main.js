import { fill, h } from "./dom.js";
import { showExport } from "./export.js";
import { bind, showKeys } from "./keys.js";
import { categoriesPage } from "./pages/categories.js";
import { cypherPage } from "./pages/cypher.js";
import { explorePage } from "./pages/explore.js";
import { graphPage } from "./pages/graph.js";
import { methodsPage } from "./pages/methods.js";
import { referencePage } from "./pages/reference.js";
import { termPage } from "./pages/term.js";
import { nodeAddress, toast } from "./parts.js";
import { picker } from "./picker.js";
import { reviewPage } from "./review/page.js";
import { reviewerButton } from "./reviewer.js";
import { go, start } from "./router.js";

const root = document.documentElement;
root.style.colorScheme = localStorage.theme ?? "";

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
  root.style.colorScheme = localStorage.theme = next;
  dispatchEvent(new Event("themechange"));
}

const finder = picker("Find a term", (term) => go(nodeAddress(term)));
const tool = (name, sign, onclick) =>
  h("button.quiet.icon", { title: name, "aria-label": name, onclick }, sign);
fill(
  document.querySelector("#tools"),
  finder,
  h("button", { onclick: showExport }, "Export"),
  reviewerButton(),
  tool("Light or dark", "◐", switchTheme),
  tool("Keyboard shortcuts", "?", showKeys),
);
bind({ "/": () => finder.input.focus(), "?": showKeys });
addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, { isError: true });
  // A failed call is no fault of the page.
  if ("status" in event.reason) event.preventDefault();
});

if (location.pathname === "/") history.replaceState(null, "", "/review");
start({
  "/": { page: reviewPage, section: "/review" },
  "/review": { page: reviewPage, section: "/review" },
  "/explore": { page: explorePage, section: "/explore" },
  "/term": { page: termPage, section: "/explore" },
  "/graph": { page: graphPage, section: "/explore" },
  "/categories": { page: categoriesPage, section: "/categories" },
  "/methods": { page: methodsPage, section: "/methods" },
  "/cypher": { page: cypherPage, section: "/cypher" },
  "/docs": { page: referencePage, section: "/docs" },
});
