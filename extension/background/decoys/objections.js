// Noticing a captcha or a rate limit, and leaving that engine alone for a day.

import "../../shared/engines.js";
import { askHost } from "../host.js";
import { showWarning } from "../toolbar.js";

/** @import {DecoyStatus} from "../../shared/decoy-messages.js" */

const CAPTCHA =
  "iframe[src*=captcha], iframe[src*='challenges.cloudflare.com'], .g-recaptcha, .h-captcha," +
  ".cf-turnstile, form[id*=captcha i], form[action*=captcha i], #challenge-form, .anomaly-modal";

/** @type {ReturnType<typeof setTimeout> | undefined} */
let expiry;

/**
 * Challenges take many forms, so once the page has had its time, any answer other than a result
 * page counts as one.
 * @param {number} tabId
 * @param {string} engineId
 * @param {{settled: boolean}} moment
 */
export async function engineObjects(tabId, engineId, { settled }) {
  const engine = /** @type {Engine} */ (fedpsEngines.find(({ id }) => id === engineId));
  const { url } = await chrome.tabs.get(tabId);
  // The browser hides the address of a tab that was sent on to another site.
  if (!url) return settled;
  if (engine.challenge?.test(url)) return true;
  const results = [engine.result, engine.empty].filter(Boolean).join();
  const [frame] = await chrome.scripting
    .executeScript({ target: { tabId }, func: readAnswer, args: [results, CAPTCHA] })
    .catch(() => []);
  if (!frame?.result) return false; // The browser's own error page: the network is down.
  const { code, hasResults, hasCaptcha } = frame.result;
  return code >= 400 || (!hasResults && (hasCaptcha || settled));
}

/** @param {string} engine */
export async function restEngine(engine) {
  await showRests(await askHost("decoys.rest", { engine }));
}

/** @param {DecoyStatus} status */
export function showRests({ settings, resting }) {
  const names = fedpsEngines.filter(({ id }) => id in resting).map(({ name }) => name);
  const shown = settings.enabled && names.length > 0;
  clearTimeout(expiry);
  if (shown) expiry = setTimeout(refreshRests, Math.min(...Object.values(resting)) - Date.now());
  const text = chrome.i18n.getMessage("decoys_restingBadge", [names.join(", ")]);
  return showWarning("decoys", shown ? text : null);
}

export async function refreshRests() {
  await showRests(await askHost("decoys.status", {}));
}

/**
 * Runs in the decoy's page.
 * @param {string} results
 * @param {string} captcha
 */
function readAnswer(results, captcha) {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return {
    code: load?.responseStatus ?? 0,
    hasResults: Boolean(document.querySelector(results)),
    hasCaptcha: Boolean(document.querySelector(captcha)),
  };
}
