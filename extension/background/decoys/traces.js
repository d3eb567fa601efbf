// Taking decoys out of the browser's history, and nothing else with them.

import "../../shared/engines.js";

const LONGEST_VISIT_MS = 30_000;
const REDIRECT_MS = 500;

/** @typedef {{url: string, id: string, time: number, referrer: string}} Visit */

/**
 * @typedef {object} Trace
 * @property {string} query
 * @property {number} from
 * @property {number} until
 * @property {string} [url] The address that the decoy asked for, if known.
 */

/** @param {Trace} trace */
export async function eraseVisits(trace) {
  const { visits, own } = await findVisits(trace);
  const openUrls = new Set((await chrome.tabs.query({})).map(({ url }) => url));
  for (const [url, [{ time }]] of Map.groupBy(own, (visit) => visit.url)) {
    if (!openUrls.has(url) && visits.every((visit) => visit.url !== url || own.includes(visit))) {
      await chrome.history.deleteUrl({ url });
    } else if (visits.filter((visit) => Math.abs(visit.time - time) <= 1).length === 1) {
      // The user has been here too. Only a span of time can single out one visit, so the decoy
      // stays if any other falls in the same instant.
      await chrome.history.deleteRange({ startTime: time - 1, endTime: time + 1 });
    }
  }
}

/**
 * Clears up after a browser that quit while some of these were open, and may have restored them.
 * @param {import("../../shared/decoy-messages.js").SentDecoy[]} decoys
 */
export async function sweep(decoys) {
  for (const { query, time } of decoys) {
    const trace = { query, from: time, until: time + LONGEST_VISIT_MS };
    const { own } = await findVisits(trace);
    if (!own.length) continue;
    const restored = (await chrome.tabs.query({})).filter((tab) =>
      own.some(({ url }) => url === tab.url),
    );
    await chrome.tabs.remove(restored.flatMap(({ id }) => id ?? []));
    await eraseVisits(trace);
  }
}

/**
 * Every visit to the addresses that were seen in the decoy's time, and the decoy's `own`.
 * @param {Trace} trace
 */
async function findVisits(trace) {
  const { from, until } = trace;
  const query = { text: "", startTime: from, endTime: until + 1, maxResults: 1000 };
  const recent = await chrome.history.search(query);
  // Browsers leave an address that redirected out of that list.
  const urls = new Set([trace.url, ...recent.map(({ url }) => url)].flatMap((url) => url ?? []));
  const visits = (await Promise.all([...urls].map(visitsTo))).flat();
  const during = visits
    .filter(({ time }) => time >= from && time <= until)
    .sort((a, b) => Number(a.id) - Number(b.id));
  return { visits, own: decoyVisits(during, trace) };
}

/**
 * The visits that search for the decoy, and those that they were redirected to.
 * @param {Visit[]} visits Oldest first.
 * @param {Trace} trace
 */
function decoyVisits(visits, { query, url }) {
  const site = url ? `${new URL(url).origin}/` : "";
  /** @type {Visit[]} */
  const own = [];
  for (const visit of visits) {
    const isRedirect = own.some(
      ({ id, time }) => id === visit.referrer && visit.time - time < REDIRECT_MS,
    );
    if (isRedirect || (visit.url.startsWith(site) && carries(visit.url, query))) own.push(visit);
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
