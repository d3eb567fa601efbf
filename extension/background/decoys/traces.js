// Taking decoys out of the browser's history, and nothing else with them.

import "../../shared/engines.js";

const SWEEP_MARGIN_MS = 5000;
const LONGEST_VISIT_MS = 30_000;
const REDIRECT_MS = 500;

/** @typedef {{url: string, id: string, time: number, referrer: string}} Visit */

/**
 * @typedef {object} Trace
 * @property {string} query
 * @property {number} from
 * @property {number} until
 * @property {string} [url] The address that the decoy asked for.
 */

/** @param {Trace} trace */
export async function eraseVisits({ query, url: asked, from, until }) {
  if (!chrome.history) return;
  const recent = await chrome.history.search({ text: "", startTime: from, maxResults: 10_000 });
  // Browsers leave an address that redirected out of that list.
  const urls = new Set([asked, ...recent.map(({ url }) => url)].flatMap((url) => url ?? []));
  const visits = (await Promise.all([...urls].map(visitsTo))).flat();
  const during = visits
    .filter(({ time }) => time >= from && time <= until)
    .sort((a, b) => Number(a.id) - Number(b.id));
  const openUrls = new Set((await chrome.tabs.query({})).map(({ url }) => url));

  for (const [url, own] of Map.groupBy(decoyVisits(during, query), ({ url }) => url)) {
    if (!openUrls.has(url) && visits.every((visit) => visit.url !== url || own.includes(visit))) {
      await chrome.history.deleteUrl({ url });
      continue;
    }
    // The user has been here too. Only a span of time can single out one visit, so the decoy
    // stays if any other falls in the same instant.
    const [{ time }] = own;
    if (visits.filter((visit) => Math.abs(visit.time - time) <= 1).length === 1) {
      await chrome.history.deleteRange({ startTime: time - 1, endTime: time + 1 });
    }
  }
}

/**
 * Clears up after a browser that was closed while these decoys were loading.
 * @param {import("../../shared/decoy-messages.js").SentDecoy[]} decoys
 */
export async function sweep(decoys) {
  for (const { query, time } of decoys) {
    await eraseVisits({
      query,
      from: time - SWEEP_MARGIN_MS,
      until: time + LONGEST_VISIT_MS,
    });
  }
}

/**
 * The visits that search for `query`, and those that they were redirected to.
 * @param {Visit[]} visits Oldest first.
 * @param {string} query
 */
function decoyVisits(visits, query) {
  /** @type {Visit[]} */
  const own = [];
  for (const visit of visits) {
    const isRedirect = own.some(
      ({ id, time }) => id === visit.referrer && visit.time - time < REDIRECT_MS,
    );
    if (isRedirect || carries(visit.url, query)) own.push(visit);
  }
  return own;
}

/**
 * @param {string} url
 * @returns {Promise<Visit[]>}
 */
async function visitsTo(url) {
  return (await chrome.history.getVisits({ url })).map((visit) => ({
    url,
    id: visit.visitId,
    time: visit.visitTime ?? 0,
    referrer: visit.referringVisitId,
  }));
}

/**
 * Whether `url` searches for `query`, or is a page that would continue to such a search.
 * @param {string} url
 * @param {string} query
 * @returns {boolean}
 */
function carries(url, query) {
  if (!URL.canParse(url)) return false;
  return [...new URL(url).searchParams].some(([name, value]) =>
    value === query
      ? fedpsEngines.some((engine) => engine.query.includes(name))
      : carries(value, query),
  );
}
