// With "?q=" in its address the page searches at once, as a default engine must. This file
// imports little and runs first, because loading the page counts against the search's deadline.

import { askBackground } from "../shared/messages.js";

export const given = new URLSearchParams(location.search).get("q")?.trim() ?? "";
if (given) {
  // The address bar brought this tab here only in passing.
  search(given, performance.timeOrigin).then((elsewhere) => elsewhere && history.back());
  // Otherwise Back would search again.
  history.replaceState(null, "", location.pathname);
}

/**
 * Resolves to whether the results opened in another tab.
 * @param {string} query
 * @param {number} started
 */
export async function search(query, started) {
  try {
    const disposable = history.length === 1;
    return await askBackground("searchbox.search", { query, started, disposable });
  } catch {
    const { chosenTarget, searchUrl } = await import("../shared/search-choice.js");
    location.href = searchUrl((await chosenTarget()).address, query);
    return false;
  }
}
