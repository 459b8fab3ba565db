// The review page: the queue on the left, one item on the right, and the curator's actions.

import { address, get, post } from "../api.js";
import { count, fill, h } from "../dom.js";
import { bind } from "../keys.js";
import { key, notice, toast } from "../parts.js";
import { orcid, reviewer } from "../reviewer.js";
import { remember } from "../router.js";
import { filterBar } from "./filters.js";
import { editForm, rejectForm } from "./forms.js";
import { itemView, outcome, verdict } from "./item.js";
import { Queue } from "./queue.js";

const FILTERS = ["status", "kind", "ontology", "method", "branch", "text"];
// The ids of each action in this tab, newest last. It outlasts a visit to another page.
const done = [];

const nameOf = (entries) =>
  entries.length > 1 ? count(entries.length, "item") : `“${entries[0].name}”`;

export async function reviewPage(parameters, signal) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, parameters[name]]));
  const [overview, branch] = await Promise.all([
    get("overview"),
    filters.branch && get("term", { id: filters.branch }),
  ]);
  const review = new Review(filters, overview, branch?.node, signal);
  await review.reload(parameters.item);
  const shown = () => review.queue.setCurrent(review.queue.current);
  return { title: "Review", content: review.element, shown };
}

class Review {
  item = null;
  #ahead = new Map(); // the next pending item, by its id, fetched before it is asked for
  #turn = Promise.resolve();

  constructor(filters, overview, branch, signal) {
    Object.assign(this, { filters, overview, signal });
    this.queue = new Queue(filters, {
      open: (id) => this.#inTurn(() => this.open(id)).then(() => this.#showList(false)),
      changed: () => this.#drawControls(),
    });
    this.bar = filterBar(filters, overview, branch, () => this.reload());
    this.stage = h("div.stage", { tabindex: -1 });
    const keys = this.#keys();
    bind({ ...keys, ArrowDown: keys.j, ArrowUp: keys.k }, signal);
    this.buttons = this.#buttons(keys);
    const { accept, edit, reject, skip, withdraw, undo } = this.buttons;
    this.selection = h("span.selection.grow");
    this.opener = h("button.opener", {
      onclick: () => this.#showList(this.opener.ariaExpanded !== "true"),
    });
    this.element = h(
      "div.review",
      this.opener,
      h(
        "section.queue",
        { "aria-label": "Queue and filters" },
        this.bar.element,
        this.queue.element,
      ),
      this.stage,
      h("div.actions", accept, edit, reject, skip, this.selection, withdraw, undo),
    );
    this.#showList(false);
  }

  #keys() {
    const turn = (action) => () => this.#inTurn(action);
    return {
      a: turn(() => this.decide("accept")),
      1: turn(() => this.acceptWith(0)),
      2: turn(() => this.acceptWith(1)),
      e: turn(() => this.edit("name")),
      p: turn(() => this.edit("parent")),
      y: turn(() => this.edit("synonym")),
      t: turn(() => this.edit("term")),
      r: () => this.askReason(),
      R: turn(() => this.decide("reject")),
      s: turn(() => this.move(1, { pendingOnly: this.item?.entry.status === "pending" })),
      j: turn(() => this.move(1)),
      k: turn(() => this.move(-1)),
      x: turn(() => this.toggle()),
      J: turn(() => {
        this.toggle(true);
        return this.move(1);
      }),
      u: turn(() => this.undo()),
      f: () => {
        this.#showList(true);
        this.bar.focus();
      },
      Escape: () => this.queue.select([...this.queue.selected], false),
    };
  }

  #buttons(keys) {
    const button = (tone, text, name) => {
      const attributes = { onclick: keys[name], "aria-keyshortcuts": name };
      return h(`button.${tone}`, attributes, h("span", text), key(name));
    };
    const takeBack = () => this.#inTurn(() => this.undo(this.#subjects(), true));
    return {
      accept: button("primary", "Accept", "a"),
      edit: button("plain", "Edit", "e"),
      reject: button("danger", "Reject", "r"),
      skip: button("quiet", "Skip", "s"),
      withdraw: h("button.quiet", { onclick: takeBack }, "Take back"),
      undo: button("quiet", "Undo", "u"),
    };
  }

  async reload(id) {
    await this.queue.load();
    this.#ahead.clear();
    await this.open(id ?? this.queue.entries.keys().next().value);
  }

  async open(id) {
    this.queue.setCurrent(id);
    const fresh = id && get("item", { id });
    const ahead = this.#ahead.get(id);
    if (ahead) {
      // What was fetched ahead shows at once, and gives way if the last decision has changed it.
      this.#draw(ahead);
      fresh.then((item) => {
        if (this.item === ahead && JSON.stringify(item) !== JSON.stringify(ahead)) this.#draw(item);
      });
    } else {
      this.#draw(await fresh);
    }
    if (!this.signal.aborted) remember({ ...this.filters, item: id });
    this.#ahead = new Map();
    const [next, store] = [this.queue.neighbour(1, { pendingOnly: true }), this.#ahead];
    if (next) get("item", { id: next }).then((item) => store.set(next, item), console.warn);
  }

  async move(step, options) {
    const id = this.queue.neighbour(step, options);
    if (id) await this.open(id);
  }

  toggle(isSelected = !this.queue.selected.has(this.queue.current)) {
    this.queue.select([this.queue.current], isSelected);
  }

  async decide(action, details = {}) {
    const changing = this.#subjectEntries().filter(
      (entry) => entry.status !== `${action}ed` || Object.values(details).some(Boolean),
    );
    if (!changing.length) return this.move(1);
    const me = reviewer() ?? this.overview.reviewer;
    const colleague = changing.find((entry) => entry.reviewer && entry.reviewer !== me)?.reviewer;
    if (colleague && !confirm(`Overrule the decision of ${colleague}?`)) return;
    const entries = await this.#send(action, {
      ids: changing.map((entry) => entry.id),
      // The curator may change what the screen shows as decided, but not what it does not show.
      overrule: changing.every((entry) => entry.status !== "pending"),
      orcid: action === "accept" ? orcid() : undefined,
      ...details,
    });
    done.push(entries.map((entry) => entry.id));
    const [first] = entries;
    toast(entries.length > 1 ? `${verdict(first)} ${nameOf(entries)}` : outcome(first));
    await this.open(await this.#afterDecision());
  }

  /** The id to show next; none once the pending items have run out. */
  async #afterDecision() {
    const { queue } = this;
    // A decision on the selected items may have left the current one out.
    if (queue.entries.get(queue.current)?.status === "pending") return queue.current;
    const nextPending = () => queue.neighbour(1, { pendingOnly: true });
    if (!nextPending()) await queue.loadMore();
    const listsPending = (this.filters.status ?? "pending") === "pending";
    return nextPending() ?? (listsPending ? undefined : queue.current);
  }

  acceptWith(place) {
    const other = this.item?.alternatives[place];
    return other && !this.queue.selected.size && this.decide("accept", { parents: [other.id] });
  }

  edit(start) {
    if (!this.item || this.buttons.edit.disabled) return;
    const accept = (edits) => this.#inTurn(() => this.decide("accept", edits));
    const ids = this.#subjects();
    const show = (item) => editForm(item, ids.length, start, accept);
    return ids[0] === this.item.entry.id ? show(this.item) : get("item", { id: ids[0] }).then(show);
  }

  askReason() {
    if (this.buttons.reject.disabled) return;
    const reject = (reason) => this.#inTurn(() => this.decide("reject", { reason }));
    // It opens at once to catch the next key, but earlier keys may yet change the item.
    const heading = rejectForm(reject).querySelector("h2");
    this.#inTurn(() => {
      const entries = this.#subjectEntries();
      if (entries.length) fill(heading, `Why reject ${nameOf(entries)}?`);
    });
  }

  async undo(ids = done.at(-1), overrule = false) {
    if (!ids) return toast("Nothing to undo in this tab.");
    const place = done.findLastIndex((action) => String(action) === String(ids));
    const forget = () => place >= 0 && done.splice(place, 1);
    const entries = await this.#send("undo", { ids, overrule }).catch((error) => {
      if (error.status) forget(); // refused: it must not block the earlier ones
      throw error;
    });
    forget();
    if (entries.length < ids.length) {
      toast("Undone. What the last run no longer proposes has left the queue.");
      return this.reload();
    }
    toast(`Undone: ${nameOf(entries)}`);
    await this.open(entries[0].id);
  }

  /** Keys may come faster than the disk confirms. Each action waits for the one before. */
  #inTurn(action) {
    const result = this.#turn.then(action);
    this.#turn = result.catch(() => {});
    // A promise of its own, so that a failure that nobody handles is still reported.
    return result.then();
  }

  /** The ids that an action applies to: the selected ones, or else the one on show. */
  #subjects() {
    if (this.queue.selected.size) return [...this.queue.selected];
    return this.item ? [this.item.entry.id] : [];
  }

  #subjectEntries() {
    return this.#subjects().map((id) => this.queue.entries.get(id) ?? this.item.entry);
  }

  async #send(action, body) {
    this.#ahead.forEach((_, id) => body.ids.includes(id) && this.#ahead.delete(id));
    const entries = await post(action, { ...body, reviewer: reviewer() }).catch(async (error) => {
      if (error.status === 409) await this.#catchUp(body.ids);
      throw error;
    });
    entries.forEach((entry) => this.queue.update(entry));
    this.queue.select([...this.queue.selected], false);
    return entries;
  }

  /** Show what a colleague has decided meanwhile, and leave those items out of the selection. */
  async #catchUp(ids) {
    const items = await Promise.all(ids.map((id) => get("item", { id })));
    items.forEach((item) => this.#draw(item));
    const decided = items.filter((item) => item.entry.status !== "pending");
    this.queue.select(
      decided.map((item) => item.entry.id),
      false,
    );
  }

  #draw(item) {
    if (item) this.queue.update(item.entry);
    if (item?.entry.id !== this.queue.current) return;
    if (item?.entry.id !== this.item?.entry.id) this.stage.scrollTop = 0;
    this.item = item;
    const acceptWith = (place) => this.#inTurn(() => this.acceptWith(place));
    fill(this.stage, item ? itemView(item, acceptWith) : this.#emptiness());
    this.#drawControls();
  }

  #drawControls() {
    const { accept, edit, reject, skip, withdraw, undo } = this.buttons;
    const [entry, selected] = [this.item?.entry, this.queue.selected.size];
    const isFact = entry?.kind === "fact";
    this.bar.showCounts(this.queue.counts);
    fill(
      this.opener,
      `Queue and filters · ${count(this.queue.counts.pending ?? 0, "pending", "pending")}`,
    );
    fill(accept.firstChild, isFact ? "Confirm" : "Accept");
    fill(reject.firstChild, isFact ? "Strike out" : "Reject");
    fill(this.selection, selected && `${selected} selected`);
    accept.disabled = reject.disabled = !selected && (!entry || entry.status === "released");
    edit.disabled = accept.disabled || isFact;
    skip.disabled = !entry;
    withdraw.hidden = !["accepted", "rejected"].includes(entry?.status);
    undo.disabled = !done.length;
  }

  #showList(isShown) {
    this.opener.ariaExpanded = isShown;
  }

  #emptiness() {
    const { status, kind, ...narrowing } = this.filters;
    const link = (text, filters) => h("a.button", { href: address("/review", filters) }, text);
    if (kind === "fact" && !this.overview.facts) {
      return notice("No facts yet", ["Learn some with ", h("code", "ontogrow learn"), "."]);
    }
    if (kind !== "fact" && !this.overview.suggestions && !status) {
      const facts = this.overview.facts && link("Review the learned facts", { kind: "fact" });
      const advice = ["Make some with ", h("code", "ontogrow suggest"), ", then reload this page."];
      return notice("No suggestions yet", advice, facts);
    }
    if (kind || Object.values(narrowing).some(Boolean) || (status ?? "pending") !== "pending") {
      const advice = "No item is left under these filters.";
      return notice("Nothing here", advice, link("Show all that is pending", {}));
    }
    const advice = "Every suggestion has a decision. Export takes them to your ontology editor.";
    return notice("All done", advice, link("See what was accepted", { status: "accepted" }));
  }
}
