// Which engine's page this is, and what was searched for.

/** @typedef {import("../shared/messages.js").Result} Result */
/** @typedef {import("../shared/messages.js").Ranking} Ranking */
/** @typedef {import("../shared/messages.js").ShownSearch} ShownSearch */

/** The engine at this address. The scripts reach an unlisted host only if the user added it. */
function findEngine() {
  const onHost = fedpsEngines.filter(({ hosts }) =>
    hosts.some((host) =>
      host.startsWith("*.")
        ? `.${location.hostname}`.endsWith(host.slice(1))
        : host === location.hostname,
    ),
  );
  return (
    onHost.find(({ path }) => path.test(location.pathname)) ??
    onHost[0] ??
    fedpsEngines.find(({ hosts }) => !hosts.length)
  );
}

/**
 * The query of the web search on show, or "" on any other page or tab.
 * @param {Engine} engine
 */
function readQuery(engine) {
  const parameters = new URLSearchParams(location.search);
  const onWebTab =
    engine.path.test(location.pathname) &&
    !engine.otherHost?.test(location.hostname) &&
    Object.entries(engine.webTab ?? {}).every(([name, web]) =>
      web.test(parameters.get(name) ?? ""),
    ) &&
    !(engine.otherTab && document.querySelector(engine.otherTab));
  if (!onWebTab) return "";
  const inAddress = engine.query.map((name) => parameters.get(name)).find(Boolean);
  // A posted search is only in the form, and a legacy encoding is readable only there.
  if (inAddress && !inAddress.includes("\uFFFD")) return inAddress.trim();
  const field = document.querySelector(
    engine.query.map((name) => `input[name=${name}][value]`).join(),
  );
  // Once results are showing, the field may hold the next query as it is typed.
  return (field?.getAttribute("value") ?? inAddress ?? "").trim();
}

/**
 * How many results came on earlier pages.
 * @param {Engine} engine
 * @param {number} count The results on this one.
 */
function readFirstRank({ paging }, count) {
  if (!paging) return 0;
  const given =
    new URLSearchParams(location.search).get(paging.parameter) ??
    (paging.field && document.querySelector(paging.field)?.getAttribute("value"));
  const next = paging.nextOffset && [...document.querySelectorAll(paging.nextOffset)].at(-1);
  let rank = 0;
  if (given) rank = (Number(given) - paging.first) * (paging.results ?? 1);
  else if (next) {
    // Ads and dropped results make the next offset run a little ahead of the count.
    const before = Number(next.getAttribute("value")) - count;
    rank = before < 5 ? 0 : before;
  }
  return Number.isInteger(rank) ? Math.min(Math.max(rank, 0), 1000) : 0;
}
