// Every view has an address. A page is an async function of the address's parameters and of a
// signal that fires when the curator leaves; it returns a title and its content.

import { address } from "./api.js";
import { fill, h } from "./dom.js";
import { notice } from "./parts.js";

const main = document.querySelector("main");
let pages;
let visit;

export function start(routes) {
  pages = routes;
  let shown = location.search + location.pathname;
  addEventListener("popstate", () => {
    // A jump within the page changes only the hash.
    if (location.hash && shown === location.search + location.pathname) return;
    show();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([target])");
    shown = location.search + location.pathname;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  return show();
}

export function go(url) {
  history.pushState(null, "", url);
  return show();
}

/** Note a page's state in its address, without a step in the history. */
export function remember(parameters) {
  history.replaceState(null, "", address(location.pathname, parameters));
}

export async function show() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const { page, section } = pages[location.pathname];
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.pathname === section ? "page" : null;
  }
  main.ariaBusy = true;
  const parameters = Object.fromEntries(new URLSearchParams(location.search));
  const view = await page(parameters, signal).catch(failure);
  if (signal.aborted) return;
  document.title = `${view.title} · ontogrow`;
  fill(main, view.content);
  main.ariaBusy = false;
  main.scrollTop = 0;
  main.focus({ preventScroll: true });
  await view.shown?.();
}

function failure(error) {
  const title = error.status === 404 ? "Not found" : "That did not work";
  const retry = h("button", { onclick: show }, "Try again");
  return { title, content: notice(title, error.message, error.status !== 404 && retry) };
}
