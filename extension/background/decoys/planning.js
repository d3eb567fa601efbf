// Whether a search gets decoys. The host decides, except on what only the browser knows.

import "../../shared/engines.js";
import { askHost } from "../host.js";
import { SessionMap } from "../session-map.js";

/** @import {DecoyPlan, Refusal} from "../../shared/decoy-messages.js" */
/** @import {SearchTarget} from "../../shared/search-choice.js" */

/** @type {SessionMap<Refusal>} */
const refusals = new SessionMap("decoy-refusal");

/** Why the latest search got no decoys, if it got none. */
export function lastRefusal() {
  return refusals.get("last");
}

/**
 * @param {string} query
 * @param {SearchTarget} target
 * @param {chrome.tabs.Tab} [tab] Where the real search is made.
 * @returns {Promise<Refusal | null>}
 */
export async function checkDecoys(query, target, tab) {
  const request = { query: query.toWellFormed(), engine: target.engine };
  return (
    (await browserRefusal(target, tab)) ??
    askHost("decoys.check", request).then(
      ({ refusal }) => refusal,
      () => "host",
    )
  );
}

/**
 * Never rejects: without the host, the plan is empty.
 * @param {string} query
 * @param {SearchTarget} target
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} together
 * @returns {Promise<DecoyPlan>}
 */
export async function planDecoys(query, target, tab, together) {
  const request = { query: query.toWellFormed(), engine: target.engine, together };
  const refusal = await browserRefusal(target, tab);
  const plan = refusal
    ? emptyPlan(refusal)
    : await askHost("decoys.plan", request).catch(() => emptyPlan("host"));
  if (!tab.incognito) refusals.update("last", () => plan.refusal ?? undefined);
  return plan;
}

/**
 * Enters a decoy in the list of those sent. False if it may no longer go.
 * @param {DecoyPlan} plan
 * @param {number} index
 */
export function releaseDecoy({ number }, index) {
  return askHost("decoys.release", { number, index }).then(
    ({ allowed }) => allowed,
    () => false,
  );
}

/** Without it a decoy would stay in the browser's history, so none is sent. */
export function mayEditHistory() {
  return chrome.permissions.contains({ permissions: ["history"] });
}

/**
 * @param {SearchTarget} target
 * @param {chrome.tabs.Tab & {cookieStoreId?: string}} [tab]
 * @returns {Promise<Refusal | null>}
 */
async function browserRefusal({ engine, address }, tab) {
  const { protocol, hostname } = new URL(address);
  const [consented, readable] = await Promise.all([
    mayEditHistory(),
    chrome.permissions.contains({ origins: [`${protocol}//${hostname}/*`] }),
  ]);
  if (!consented) return "off";
  // A decoy would leave a Firefox container with other cookies, and so tie the two together.
  if (tab?.incognito || (tab?.cookieStoreId ?? "firefox-default") !== "firefox-default") {
    return "private";
  }
  if (fedpsEngines.some(({ id, paid }) => paid && id === engine)) return "paid";
  // A captcha would go unseen on a page that the extension cannot read.
  return readable ? null : "access";
}

/**
 * @param {Refusal} refusal
 * @returns {DecoyPlan}
 */
function emptyPlan(refusal) {
  return { number: 0, real_after_ms: 0, decoys: [], refusal };
}
