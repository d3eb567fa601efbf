// One decoy's life: an ordinary page load in a background tab, which is then closed.

import { searchUrl } from "../../shared/search-choice.js";
import { markDecoyTab } from "../pages.js";
import { engineObjects, restEngine } from "./objections.js";
import { eraseVisits } from "./traces.js";

/** @import {SearchTarget} from "../../shared/search-choice.js" */

const LOAD_TIMEOUT_MS = 20_000;
const POLL_MS = 100;
const SHORTEST_STAY_MS = 2000;
const LONGEST_STAY_MS = 8000;

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * @param {string} query
 * @param {SearchTarget} target
 * @param {number} [windowId]
 */
export async function visit(query, { engine, address }, windowId) {
  const url = searchUrl(address, query);
  const from = Date.now();
  // Opened at its address: Chromium can drop a navigation that follows a blank tab too closely.
  // The browser answers with the tab before its page can run, so the mark is in time.
  const tab = await chrome.tabs.create({ url, active: false, windowId }).catch(() => null);
  if (tab?.id === undefined) return; // There is no window to put it in.
  try {
    await markDecoyTab(tab.id);
    await chrome.tabs.update(tab.id, { muted: true });
    if (await isRefused(tab.id, engine)) await restEngine(engine);
  } catch {
    // The user closed the tab.
  } finally {
    await chrome.tabs.remove(tab.id).catch(() => {});
    await eraseVisits({ query, url, from, until: Date.now() });
  }
}

/**
 * Stays on the page for a while, as a reader would, unless the engine objects at once.
 * @param {number} tabId
 * @param {string} engine
 */
async function isRefused(tabId, engine) {
  if (!(await hasLoaded(tabId))) return false;
  if (await engineObjects(tabId, engine, { settled: false })) return true;
  await sleep(SHORTEST_STAY_MS + Math.random() * (LONGEST_STAY_MS - SHORTEST_STAY_MS));
  return (await hasLoaded(tabId)) && engineObjects(tabId, engine, { settled: true });
}

/** @param {number} tabId */
async function hasLoaded(tabId) {
  for (const deadline = Date.now() + LOAD_TIMEOUT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if ((await chrome.tabs.get(tabId)).status === "complete") return true;
  }
  return false;
}
