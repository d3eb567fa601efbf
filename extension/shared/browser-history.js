// Finds past searches, and the results followed from them, in the browser's own history.

import { searxngPatterns } from "./access.js";

/** @import {Result} from "./messages.js" */

/** @typedef {{url: URL, title: string, time: number, id: string, referrer: string, link: boolean}} Visit */
/** @typedef {{time: string, engine: string, query: string, results: Result[]}} PastSearch */

const MAX_PAGES = 1_000_000;
const MAX_RESULTS = 50;
const BATCH = 200;
const SAME_SEARCH_MS = 30 * 60_000;
/** Chromium loses the trail at a new tab or a redirect, so a link this soon after a search counts. */
const UNTRACED_CLICK_MS = 60_000;
const KEEPS_TRAIL = "getBrowserInfo" in chrome.runtime;

/**
 * The history as a search log. Needs the "history" permission.
 * @param {(share: number) => void} showProgress
 */
export async function browserHistoryLog(showProgress) {
  const searches = joinVisits(await readVisits(showProgress), await searxngPatterns());
  const lines = searches.map((search) => {
    const clicks = [...search.results.keys()];
    return `${JSON.stringify({ ...search, clicks, source: "browser" })}\n`;
  });
  return new Blob(lines);
}

/** @param {(share: number) => void} showProgress */
async function readVisits(showProgress) {
  const all = await chrome.history.search({ text: "", startTime: 0, maxResults: MAX_PAGES });
  const pages = all.filter(({ url = "" }) => /^https?:/.test(url) && URL.canParse(url));
  /** @type {Visit[]} */
  const visits = [];
  for (let start = 0; start < pages.length; start += BATCH) {
    showProgress(start / pages.length);
    const read = pages.slice(start, start + BATCH).map(async ({ url = "", title }) => {
      const page = { url: new URL(url), title: (title ?? "").toWellFormed() };
      for (const visit of await chrome.history.getVisits({ url })) {
        const { visitTime: time = 0, visitId: id, referringVisitId: referrer } = visit;
        visits.push({ ...page, time, id, referrer, link: visit.transition === "link" });
      }
    });
    await Promise.all(read);
  }
  return visits.sort((a, b) => a.time - b.time || Number(a.id) - Number(b.id));
}

/**
 * @param {Visit[]} visits Oldest first.
 * @param {string[]} searxng
 */
function joinVisits(visits, searxng) {
  /** @type {PastSearch[]} */
  const searches = [];
  /** @type {Map<string, PastSearch | null>} For each visit, the search whose links it offers. */
  const offers = new Map();
  /** @type {Map<string, Engine[]>} */
  const enginesByHost = new Map();
  let searchedAt = -Infinity;
  for (const { url, title, time, id, referrer, link } of visits) {
    const engines = enginesByHost.get(url.hostname) ?? enginesAt(url, searxng);
    enginesByHost.set(url.hostname, engines);
    const engine = engines.find(({ path }) => path.test(url.pathname));
    const query = engine && queryAt(url, engine);
    const latest = searches.at(-1);
    if (engine && query) {
      const isBack = latest?.query === query && time - searchedAt < SAME_SEARCH_MS;
      const when = new Date(time).toISOString();
      if (!isBack) searches.push({ time: when, engine: engine.id, query, results: [] });
      offers.set(id, searches[searches.length - 1]);
      searchedAt = time;
      continue;
    }
    const isLost = !KEEPS_TRAIL && link && !offers.has(referrer);
    const untraced = isLost && time - searchedAt < UNTRACED_CLICK_MS;
    const search = (untraced ? latest : offers.get(referrer)) ?? null;
    // Any other page of the engine's is taken for a redirect on the way to a result.
    offers.set(id, engines.length && !engine ? search : null);
    if (!search || engines.length || search.results.length >= MAX_RESULTS) continue;
    if (search.results.every((result) => result.url !== url.href))
      search.results.push({ url: url.href, title, snippet: "" });
  }
  return searches;
}

/**
 * @param {URL} url
 * @param {string[]} searxng
 */
function enginesAt({ protocol, hostname }, searxng) {
  return fedpsEngines.filter(({ hosts }) =>
    hosts.length
      ? hosts.some((host) =>
          host.startsWith("*.") ? `.${hostname}`.endsWith(host.slice(1)) : host === hostname,
        )
      : searxng.includes(`${protocol}//${hostname}/*`),
  );
}

/**
 * "" unless this is a web search whose address holds its query as UTF-8.
 * @param {URL} url
 * @param {Engine} engine
 */
function queryAt({ searchParams }, { query, webTab = {} }) {
  if (Object.entries(webTab).some(([name, web]) => !web.test(searchParams.get(name) ?? "")))
    return "";
  const text = query.map((name) => searchParams.get(name)).find(Boolean) ?? "";
  return text.includes("\uFFFD") ? "" : text.trim();
}
