// What a search engine's page may ask for.

import { askHost, startHost } from "./host.js";
import { recordSearch } from "./outbox.js";
import { earlierSearches, isDecoyTab, keepSearch, setPage } from "./pages.js";

/** @import {Handlers} from "./router.js" */

/** @import {Search} from "../shared/messages.js" */

/** @type {((search: Search, sender: chrome.runtime.MessageSender) => unknown)[]} */
const listeners = [];

/**
 * Calls the listener once for each search, when its page is first shown.
 * @param {(typeof listeners)[number]} listener
 */
export function onNewSearch(listener) {
  listeners.push(listener);
}

/**
 * The sender's tab, or null if its page is to be left alone.
 * @param {chrome.runtime.MessageSender} sender
 */
async function personalizedTab({ tab }) {
  return tab?.id === undefined || tab.incognito || (await isDecoyTab(tab.id)) ? null : tab.id;
}

/** @type {Pick<Handlers, "page.open" | "page.rank" | "page.record" | "page.show">} */
export const searchHandlers = {
  async "page.open"({ engine }, sender) {
    const tabId = await personalizedTab(sender);
    if (tabId === null) return { active: false, earlier: [] };
    startHost();
    return { active: true, earlier: await earlierSearches(tabId, engine) };
  },

  async "page.rank"({ search }, sender) {
    if ((await personalizedTab(sender)) === null) return null;
    // Whatever else the host may say stays out of the page.
    const { order, blocked } = await askHost("search.rank", { search });
    return { order, blocked };
  },

  async "page.record"({ shown }, sender) {
    const tabId = await personalizedTab(sender);
    if (tabId === null) return;
    const recorded = recordSearch(shown.search);
    if (await keepSearch(tabId, shown)) {
      for (const listener of listeners) listener(shown.search, sender);
    }
    await recorded;
  },

  async "page.show"({ kind, id }, { tab }) {
    if (tab?.id !== undefined && !tab.incognito) await setPage(tab.id, kind, id);
  },
};
