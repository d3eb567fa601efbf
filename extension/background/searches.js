// What a search engine's page may ask for.

import { askHost, startHost } from "./host.js";
import { recordSearch } from "./outbox.js";
import { earlierSearches, isDecoyTab, keepRanking, keepSearch, setPage } from "./pages.js";

/** @import {Handlers} from "./router.js" */

/** @type {((engine: string) => boolean | Promise<boolean>)[]} */
const conditions = [];

/**
 * Pages are ranked and recorded only while every such condition holds for their engine.
 * @param {(engine: string) => boolean | Promise<boolean>} condition
 */
export function personalizeOnlyIf(condition) {
  conditions.push(condition);
}

/**
 * The sender's tab, or null if its page is to be left alone.
 * @param {chrome.runtime.MessageSender} sender
 * @param {string} engine
 */
async function personalizedTab({ tab }, engine) {
  if (tab?.id === undefined || tab.incognito || (await isDecoyTab(tab.id))) return null;
  const answers = await Promise.all(conditions.map((condition) => condition(engine)));
  return answers.every(Boolean) ? tab.id : null;
}

/** @type {Pick<Handlers, "page.open" | "page.rank" | "page.record" | "page.show">} */
export const searchHandlers = {
  async "page.open"({ engine }, sender) {
    const tabId = await personalizedTab(sender, engine);
    if (tabId === null) return { active: false, earlier: [] };
    startHost();
    return { active: true, earlier: await earlierSearches(tabId, engine) };
  },

  async "page.rank"({ search }, sender) {
    const tabId = await personalizedTab(sender, search.engine);
    if (tabId === null) return null;
    const ranking = await askHost("search.rank", { search });
    // After the reply, since the page is waiting for it.
    setTimeout(() => keepRanking(tabId, search.id, ranking));
    return { order: ranking.order, blocked: ranking.blocked ?? [] };
  },

  async "page.record"({ shown }, sender) {
    const tabId = await personalizedTab(sender, shown.search.engine);
    if (tabId === null) return;
    await Promise.all([keepSearch(tabId, shown), recordSearch(shown.search)]);
  },

  async "page.show"({ kind, id }, { tab }) {
    if (tab?.id !== undefined && !tab.incognito) await setPage(tab.id, kind, id);
  },
};
