// What fedps did to this page and why, with the switches that are wanted in passing.

import { withheldEngines } from "../shared/access.js";
import { changeSettings, engineSwitch, strengthRow } from "../shared/choices.js";
import { askBackground, tellTab } from "../shared/messages.js";
import {
  act,
  brand,
  button,
  fill,
  h,
  host,
  plural,
  startPage,
  switchRow,
  t,
} from "../shared/ui.js";
import { climbs, resultList } from "./results.js";

/** @import {Settings} from "../shared/controls.js" */
/** @import {PageState, ShownSearch} from "../shared/messages.js" */

const header = h("header", { className: "row" }, h("h1", { className: "brand" }, ...brand()));
const main = h("main");
const links = h(
  "nav",
  { className: "row wrap" },
  link("dashboard/dashboard.html", t("popup_dashboard")),
  link("search/search.html", t("popup_search")),
);
const footer = h("footer", { className: "stack" }, links);

// Opened as a page of its own, it is told which tab to describe.
const tabId =
  Number(new URLSearchParams(location.search).get("tab")) ||
  ((await chrome.tabs.query({ active: true, currentWindow: true }))[0]?.id ?? -1);

/**
 * @param {string} path
 * @param {string} label
 */
function link(path, label) {
  return h("a", { href: `../${path}`, target: "_blank" }, label);
}

/** @param {string} id */
function engineName(id) {
  return fedpsEngines.find((engine) => engine.id === id)?.name ?? id;
}

async function start() {
  const { page, host: status } = await askBackground("tab.state", { tabId });
  if ((await withheldEngines()).length)
    links.append(link("setup/setup.html", t("engines_withheld")));
  if (!status.hello) return fill(main, h("p", { className: "problem" }, status.problem));
  const settings = await host("settings.get", {});
  const engine = page.shown?.search.engine;
  header.append(
    switchRow(t("popup_on"), "", !settings.paused, async (on) => {
      await changeSettings({ paused: !on });
      await rerank();
    }),
  );
  fill(
    footer,
    engine && engineSwitch(t("popup_engine", engineName(engine)), engine, settings, rerank),
    strengthRow(settings, rerank),
    links,
  );
  await showPage(page, settings);
}

async function rerank() {
  await tellTab(tabId, "view.rerank", {});
  await refresh();
}

async function refresh() {
  const { page } = await askBackground("tab.state", { tabId });
  await showPage(page, await host("settings.get", {}));
}

/**
 * @param {PageState} page
 * @param {Settings} settings
 */
async function showPage({ kind, shown }, { paused, engines_off }) {
  const note = (/** @type {string} */ text) => fill(main, h("p", { className: "muted" }, text));
  if (paused) return note(t("popup_paused"));
  if (!shown) return note(t(kind === "unreadable" ? "page_unreadable" : "popup_noSearch"));
  const { search } = shown;
  if (engines_off.includes(search.engine)) return note(t("popup_off", engineName(search.engine)));
  const explanation = await host("profile.explain", { search });
  const hint = explanation.interleaved
    ? "popup_comparing"
    : !explanation.personal && "popup_learning";
  const focused = document.activeElement?.id;
  fill(
    main,
    h(
      "div",
      { className: "stack" },
      summary(shown),
      hint && h("p", { className: "muted" }, t(hint)),
    ),
    resultList(shown, explanation, rerank),
  );
  if (focused) document.getElementById(focused)?.focus();
}

/** @param {ShownSearch} shown */
function summary(shown) {
  const name = engineName(shown.search.engine);
  const raised = [...climbs(shown).values()].filter((climb) => climb > 0).length;
  const toggle = async () => {
    await tellTab(tabId, "view.engineOrder", {});
    await refresh();
  };
  const label = shown.engineOrder ? t("page_personalOrder") : t("page_engineOrder", name);
  return h(
    "div",
    { className: "row" },
    h("h2", { className: "grow" }, raised ? plural("popup_raised", raised) : t("popup_same", name)),
    (raised > 0 || shown.engineOrder) && button(label, toggle, { id: "order" }),
  );
}

document.body.append(header, main, footer);
startPage();
act(start)();
