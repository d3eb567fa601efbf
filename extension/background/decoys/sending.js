// The two ways in which a search's decoys leave: mixed in with it, or after it.

import { chosenTarget, searchUrl } from "../../shared/search-choice.js";
import { SessionMap } from "../session-map.js";
import { mayEditHistory, planDecoys, releaseDecoy } from "./planning.js";
import { sleep, visit } from "./tab.js";

/** @import {Search} from "../../shared/messages.js" */
/** @import {SearchTarget} from "../../shared/search-choice.js" */

// The real query may be held back 300 ms in all. Opening the tabs can take the rest.
const LAST_TURN_MS = 220;

/**
 * The query that each tab last sent together with its decoys.
 * @type {SessionMap<string>}
 */
const accompanied = new SessionMap("accompanied");

/**
 * If the decoys are not ready in time, the real query leaves without waiting for them.
 * @param {string} query
 * @param {chrome.tabs.Tab} tab Where the user asked.
 * @param {{started: number, disposable: boolean}} options When they asked, by `Date.now()`, and
 *   whether closing `tab` would lose nothing.
 * @returns {Promise<boolean>} Whether the results opened in another tab.
 */
export async function searchTogether(query, tab, { started, disposable }) {
  const { id = -1, windowId, index } = tab;
  const target = await chosenTarget();
  const url = searchUrl(target.address, query);
  const timeLeft = () => Math.max(0, started + LAST_TURN_MS - Date.now());
  const planned = planDecoys(query, target, tab, true);
  const plan = await Promise.race([planned, sleep(timeLeft())]);
  const decoyTurns = async () =>
    (await planned).decoys.map((decoy) => ({
      at: decoy.after_ms,
      send: () => visit(decoy.query, target, windowId),
    }));

  if (!plan?.decoys.length) {
    if (!plan && !tab.incognito) accompanied.update(id, () => query);
    decoyTurns().then((turns) => takeTurns(turns, Infinity));
    await chrome.tabs.update(id, { url });
    return false;
  }
  const send = async () => {
    // In a new tab, like its decoys: a load in the old one sends another Sec-Fetch-Site.
    const opened = await chrome.tabs.create({
      url,
      windowId,
      index: index + 1,
      active: tab.active,
    });
    await accompanied.update(opened.id ?? -1, () => query);
    if (disposable) await chrome.tabs.remove(id);
  };
  await takeTurns([{ at: plan.real_after_ms, send }, ...(await decoyTurns())], timeLeft());
  return true;
}

/**
 * Keeps the order of the turns even where they must be squeezed into `limit` milliseconds.
 * @param {{at: number, send: () => unknown}[]} turns
 * @param {number} limit
 */
async function takeTurns(turns, limit) {
  const start = Date.now();
  const scale = Math.min(1, limit / Math.max(1, ...turns.map(({ at }) => at)));
  for (const { at, send } of turns.toSorted((a, b) => a.at - b.at)) {
    await sleep(start + at * scale - Date.now());
    send();
  }
}

/**
 * For a search that has already reached the engine.
 * @param {Search} search
 * @param {chrome.runtime.MessageSender} sender
 */
export async function follow({ query, engine, first_rank }, { tab, url }) {
  if (tab?.id === undefined || !url || first_rank > 0) return;
  const sentTogether = (await accompanied.get(tab.id)) === query;
  await forgetAccompanied(tab.id);
  if (sentTogether) return;
  const target = targetAt(engine, url);
  const plan = await planDecoys(query, target, tab, false);
  plan.decoys.forEach(async (decoy, index) => {
    await sleep(decoy.after_ms);
    const allowed = (await mayEditHistory()) && (await releaseDecoy(plan, index));
    if (allowed) await visit(decoy.query, target);
  });
}

/** @param {number} tabId */
export function forgetAccompanied(tabId) {
  return accompanied.update(tabId, () => undefined);
}

/**
 * The site that the user searched at, with none of the real address's parameters: several of
 * those repeat the query.
 * @param {string} engine
 * @param {string} url
 * @returns {SearchTarget}
 */
function targetAt(engine, url) {
  const { name = engine, search } = fedpsEngines.find(({ id }) => id === engine) ?? {};
  const { origin, pathname } = new URL(url);
  const path = search ? search.slice(new URL(search).origin.length) : `${pathname}?q=`;
  return { engine, name, address: origin + path };
}
