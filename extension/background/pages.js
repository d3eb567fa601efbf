// What each tab shows now, and the searches that its Back button can return to.

import { tellTab } from "../shared/messages.js";
import { clearOutbox } from "./outbox.js";
import { SessionMap } from "./session-map.js";
import { showPageKind } from "./toolbar.js";

/** @import {PageState, ShownSearch} from "../shared/messages.js" */

/**
 * @typedef {object} Tab
 * @property {PageState["kind"]} kind
 * @property {string} [id] Of the search, or the unreadable page, on show.
 * @property {ShownSearch[]} searches Latest last.
 * @property {boolean} [decoy]
 */

const SEARCHES_PER_TAB = 20;

/** @type {SessionMap<Tab>} */
const tabs = new SessionMap("tab");

/**
 * @param {number} tabId
 * @param {(tab: Tab) => Partial<Tab>} change
 */
function updateTab(tabId, change) {
  return tabs.update(tabId, (tab = { kind: "none", searches: [] }) => ({
    ...tab,
    ...change(tab),
  }));
}

export function watchTabs() {
  chrome.tabs.onRemoved.addListener((tabId) => tabs.update(tabId, () => undefined));
  chrome.tabs.onCreated.addListener(async ({ id, openerTabId }) => {
    if (id === undefined || openerTabId === undefined) return;
    if ((await tabs.get(openerTabId))?.kind === "search") tellTab(openerTabId, "tab.opened", {});
  });
}

/**
 * From now until it closes, this tab's pages are neither ranked nor recorded.
 * Call it as soon as tabs.create answers.
 * @param {number} tabId
 */
export function markDecoyTab(tabId) {
  return updateTab(tabId, () => ({ decoy: true }));
}

/** @param {number} tabId */
export async function isDecoyTab(tabId) {
  return Boolean((await tabs.get(tabId))?.decoy);
}

/**
 * @param {number} tabId
 * @returns {Promise<PageState>}
 */
export async function pageState(tabId) {
  const tab = await tabs.get(tabId);
  if (!tab || tab.kind === "none") return { kind: "none" };
  if (tab.kind === "unreadable") return { kind: "unreadable" };
  const shown = tab.searches.find(({ search }) => search.id === tab.id);
  return shown ? { kind: "search", shown } : { kind: "none" };
}

/**
 * @param {number} tabId
 * @param {string} engine
 */
export async function earlierSearches(tabId, engine) {
  return ((await tabs.get(tabId))?.searches ?? []).filter(({ search }) => search.engine === engine);
}

/**
 * @param {number} tabId
 * @param {PageState["kind"]} kind
 * @param {string} [id] With "none", of what is no longer shown.
 */
export async function setPage(tabId, kind, id) {
  // A page can take its leave after the next one has arrived.
  if (kind === "none" && (await tabs.get(tabId))?.id !== id) return;
  await Promise.all([updateTab(tabId, () => ({ kind, id })), showPageKind(tabId, kind)]);
}

/**
 * @param {number} tabId
 * @param {ShownSearch} shown
 * @returns {Promise<boolean>} Whether the search is new to the tab.
 */
export async function keepSearch(tabId, shown) {
  let isNew = false;
  await updateTab(tabId, ({ searches }) => {
    const others = searches.filter(({ search }) => search.id !== shown.search.id);
    isNew = others.length === searches.length;
    return { searches: [...others, shown].slice(-SEARCHES_PER_TAB) };
  });
  return isNew;
}

/** Drops every search that the browser still holds in memory. Call it when the user forgets any. */
export async function forgetPages() {
  await Promise.all([
    clearOutbox(),
    ...(await chrome.tabs.query({})).map(({ id = -1 }) =>
      tabs.update(id, (tab) => tab && { ...tab, searches: [] }),
    ),
  ]);
}
