// The stored searches, by day.

import "../shared/engines.js";
import { askBackground } from "../shared/messages.js";
import {
  act,
  button,
  fill,
  formatDate,
  formatTime,
  h,
  host,
  plural,
  say,
  t,
} from "../shared/ui.js";
import { chooseAndForget } from "./forgetting.js";

/** @import {Entry} from "../shared/controls.js" */
/** @import {Result} from "../shared/messages.js" */

/** @param {HTMLElement} element */
export async function mountHistory(element) {
  const box = h("input", {
    type: "search",
    className: "grow",
    maxLength: 1000,
    placeholder: t("history_search"),
    ariaLabel: t("history_search"),
  });
  const count = h("p", { className: "muted" });
  const status = h("div", { role: "status" });
  const days = h("div", { className: "stack", id: "days" });
  const more = button(t("more"), () => load(next), { hidden: true });
  /** @type {Entry[]} */
  let entries = [];
  /** @type {number[] | null} */
  let next = null;
  let total = 0;
  let latestLoad = 0;

  /** @param {number[] | null} before */
  async function load(before = null) {
    const thisLoad = ++latestLoad;
    const listing = await host("history.list", { text: box.value, before });
    if (thisLoad !== latestLoad) return;
    entries = [...(before ? entries : []), ...listing.entries];
    ({ next, total } = listing);
    show();
  }

  /** @param {Entry} entry */
  async function forget(entry) {
    await askBackground("tabs.forget", {});
    total -= (await host("history.forget", { ids: [entry.id] })).searches;
    const place = entries.indexOf(entry);
    entries = entries.filter((other) => other !== entry);
    show();
    (days.querySelectorAll("button")[Math.min(place, entries.length - 1)] ?? box).focus();
    say(plural("forget_done", 1));
  }

  function show() {
    count.textContent = plural("history_count", total);
    more.hidden = !next;
    const cards = [
      ...Map.groupBy(entries, ({ time }) => new Date(time).toDateString()).values(),
    ].map((day) =>
      h(
        "section",
        { className: "card tight" },
        h("h2", {}, formatDate(day[0].time)),
        h("ul", { className: "list" }, ...day.map((entry) => entryRow(entry, forget))),
      ),
    );
    const nothing = h("p", { className: "empty" }, t(total ? "history_noMatch" : "history_empty"));
    fill(days, ...(cards.length ? cards : [nothing]));
  }

  async function forgetMany() {
    if (await chooseAndForget(box.value.trim(), status)) await load();
  }

  box.oninput = act(() => load());
  fill(
    element,
    count,
    h("div", { className: "row" }, box, button(t("forget_open"), forgetMany)),
    status,
    days,
    more,
  );
  await load();
}

/**
 * @param {Entry} entry
 * @param {(entry: Entry) => unknown} forget
 */
function entryRow(entry, forget) {
  const { time, query, engine, opened } = entry;
  const engineName = fedpsEngines.find(({ id }) => id === engine)?.name ?? engine;
  return h(
    "li",
    { className: "row entry" },
    h("time", { className: "muted small", dateTime: time }, formatTime(time)),
    h("div", { className: "grow" }, h("strong", { dir: "auto" }, query), ...opened.map(openedLine)),
    h("span", { className: "muted small" }, engineName),
    button("✕", () => forget(entry), {
      className: "quiet",
      title: t("forget_verb"),
      ariaLabel: t("forget_this", query),
    }),
  );
}

/** @param {Result} result */
function openedLine({ url, title }) {
  const address = URL.parse(url);
  const site = address?.hostname.replace(/^www\./, "");
  // An imported log could hold an address of any kind.
  const name = /^https?:$/.test(address?.protocol ?? "")
    ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, title || url)
    : title || url;
  return h("span", { className: "clip muted small" }, name, site && `  ·  ${site}`);
}
