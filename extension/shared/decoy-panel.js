// The offer of decoys on the welcome page, and their section of the dashboard.

import "./engines.js";
import { askBackground } from "./messages.js";
import {
  act,
  button,
  card,
  fill,
  formatDateTime,
  h,
  host,
  settingRow,
  switchRow,
  t,
} from "./ui.js";

/** @import {DecoySettings} from "./decoy-messages.js" */

const PAGE_SIZE = 50;
const MOST_DECOYS = 7;
const HIGHEST_CAP = 1000;
/** @type {chrome.permissions.Permissions} */
const HISTORY = { permissions: ["history"] };

/** @param {HTMLElement} element */
export async function mountDecoyOffer(element) {
  const on = await isOn().catch(() => false);
  fill(
    element,
    h("h2", {}, t("decoys_title")),
    ...terms(),
    consentSwitch(on, () => {}),
  );
}

/** @param {HTMLElement} element */
export async function mountDecoys(element) {
  const [{ settings, used_today, sent, resting, lastRefusal }, on] = await Promise.all([
    askBackground("decoys.state", {}),
    isOn(),
  ]);
  const usage = h("div", { className: "stack" });
  usage.hidden = !on;
  fill(
    usage,
    ...Object.entries(resting).map(([engine, until]) =>
      h(
        "p",
        { className: "problem" },
        t("decoys_resting", engineName(engine), formatDateTime(until)),
      ),
    ),
    numberRow("count", settings.count, MOST_DECOYS, t("decoys_countHint")),
    numberRow("daily_cap", settings.daily_cap, HIGHEST_CAP, t("decoys_usedToday", used_today)),
    lastRefusal &&
      lastRefusal !== "off" &&
      h("p", { className: "muted" }, t("decoys_latest", t(`decoys_none_${lastRefusal}`))),
  );
  fill(
    element,
    h(
      "div",
      { className: "stack" },
      card(
        t("decoys_about"),
        ...terms(),
        consentSwitch(on, (now) => (usage.hidden = !now)),
        usage,
      ),
      searchBoxCard(),
      await sentCard(sent),
    ),
  );
}

async function isOn() {
  const [{ settings }, permitted] = await Promise.all([
    host("decoys.status", {}),
    chrome.permissions.contains(HISTORY),
  ]);
  return settings.enabled && permitted;
}

function terms() {
  const points = ["decoys_limits", "decoys_account", "decoys_objections"];
  return [
    h("p", {}, t("decoys_what")),
    h("ul", { className: "points" }, ...points.map((key) => h("li", {}, t(key)))),
  ];
}

/**
 * @param {boolean} on
 * @param {(on: boolean) => unknown} changed
 */
function consentSwitch(on, changed) {
  return switchRow(t("decoys_switch"), t("decoys_switchHint"), on, async (enabled) => {
    // Browsers grant a permission only if it is asked for before anything else is awaited.
    if (enabled && !(await chrome.permissions.request(HISTORY))) {
      throw new Error(t("decoys_needHistory"));
    }
    await askBackground("decoys.change", { changes: { enabled } });
    changed(enabled);
  });
}

/**
 * @param {Exclude<keyof DecoySettings, "enabled">} name
 * @param {number} value
 * @param {number} max
 * @param {string} hint
 */
function numberRow(name, value, max, hint) {
  const input = h("input", {
    type: "number",
    name,
    min: "1",
    max: `${max}`,
    value: `${value}`,
    required: true,
  });
  input.style.width = "6rem";
  input.onchange = act(async () => {
    if (!input.reportValidity()) return;
    await askBackground("decoys.change", { changes: { [name]: input.valueAsNumber } });
  });
  return settingRow(t(`decoys_${name}`), hint, input);
}

function searchBoxCard() {
  const page = chrome.runtime.getURL("search/search.html");
  const isFirefox = page.startsWith("moz-");
  return card(
    t("decoys_together"),
    h("p", {}, t("decoys_togetherWhy", chrome.runtime.getManifest().omnibox?.keyword ?? "")),
    h("p", {}, h("a", { href: page }, t("decoys_openSearchBox"))),
    h("p", {}, t(isFirefox ? "decoys_defaultFirefox" : "decoys_defaultChromium")),
    h("p", {}, h("code", {}, isFirefox ? page : `${page}?q=%s`)),
  );
}

/** @param {number} total */
async function sentCard(total) {
  if (!total) return card(t("decoys_sent"), h("p", { className: "muted" }, t("decoys_noneSent")));
  const rows = h("tbody");
  const showMore = async () => {
    const { decoys } = await host("decoys.list", {
      offset: rows.childElementCount,
      limit: PAGE_SIZE,
    });
    for (const { time, engine, query } of decoys) {
      const cells = [query, engineName(engine), formatDateTime(time)];
      rows.append(h("tr", {}, ...cells.map((text) => h("td", {}, text))));
    }
    more.hidden = decoys.length < PAGE_SIZE;
  };
  const more = button(t("decoys_more"), showMore);
  await showMore();
  const heads = ["decoys_query", "decoys_engine", "decoys_time"].map((key) => h("th", {}, t(key)));
  const table = h("table", {}, h("thead", {}, h("tr", {}, ...heads)), rows);
  return card(`${t("decoys_sent")} (${total})`, table, more);
}

/** @param {string} engine */
function engineName(engine) {
  return fedpsEngines.find(({ id }) => id === engine)?.name ?? engine;
}
