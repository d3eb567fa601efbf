// Every message that passes between the parts of the extension, and to the native host.

/** @import * as Controls from "./controls.js" */

/** @import {DecoyBackgroundMessages, DecoyHostMessages} from "./decoy-messages.js" */

/** @typedef {{url: string, title: string, snippet: string}} Result */

/**
 * One record of the search log. `order` and `clicks` are indexes into `results`.
 * @typedef {object} Search
 * @property {string} id
 * @property {string} time
 * @property {string} engine
 * @property {string} query
 * @property {Result[]} results In the engine's order.
 * @property {number} first_rank
 * @property {number[]} order What the user saw, top first. Hidden results are left out.
 * @property {number[]} clicks
 */

/** @typedef {{order: number[], blocked: number[]}} Ranking */

/**
 * A search as its page shows it: enough to show it the same way again.
 * @typedef {object} ShownSearch
 * @property {Search} search
 * @property {number[][]} groups Results that may trade places, each group in its personal order.
 * @property {number[]} blocked
 * @property {boolean} engineOrder The user asked for the engine's order.
 * @property {boolean} showBlocked
 */

/**
 * What a tab shows.
 * @typedef {object} PageState
 * @property {"none" | "unreadable" | "search"} kind
 * @property {ShownSearch} [shown]
 */

/** @typedef {{protocol: number, version: string, data_folder: string, notices: string[]}} Hello */

/**
 * @typedef {object} HostStatus
 * @property {"starting" | "ready" | "missing" | "forbidden" | "crashed" | "failed" | "hostOutdated"
 *   | "extensionOutdated"} state
 * @property {string} [problem] What is wrong and how to fix it, in the user's language.
 * @property {Hello} [hello]
 */

/**
 * To the background. Only the "page." messages are accepted from a search engine's page.
 * @typedef {{
 *   "page.open": {request: {engine: string}, reply: {active: boolean, earlier: ShownSearch[]}},
 *   "page.rank": {request: {search: Search}, reply: Ranking | null},
 *   "page.record": {request: {shown: ShownSearch}, reply: void},
 *   "page.show": {request: {kind: PageState["kind"], id?: string}, reply: void},
 *   "tab.state": {request: {tabId: number}, reply: {page: PageState, host: HostStatus}},
 *   "host.status": {request: {}, reply: HostStatus},
 *   "host.ask": {request: {type: keyof HostMessages, request: any}, reply: any},
 *   "tabs.forget": {request: {}, reply: void},
 * } & DecoyBackgroundMessages} BackgroundMessages
 */

/**
 * To the content script of a tab. Without `on`, a view flips.
 * @typedef {{
 *   "view.engineOrder": {request: {on?: boolean}, reply: void},
 *   "view.showBlocked": {request: {on?: boolean}, reply: void},
 *   "view.rerank": {request: {}, reply: void},
 *   "view.menuResult": {request: {}, reply: string | null},
 *   "tab.opened": {request: {}, reply: void},
 * }} TabMessages
 */

/**
 * To the native host.
 * @typedef {{
 *   "host.hello": {request: {}, reply: Hello},
 *   "search.rank": {request: {search: Search}, reply: Ranking},
 *   "search.record": {request: {search: Search}, reply: {}},
 *   "settings.get": {request: {}, reply: Controls.Settings},
 *   "settings.change": {request: {changes: Partial<Controls.Settings>}, reply: Controls.Settings},
 *   "history.list": {request: {text: string, before: number[] | null}, reply: Controls.Listing},
 *   "history.forget": {request: {ids: string[]}, reply: Controls.Forgotten},
 *   "profile.explain": {request: {search: Search}, reply: Controls.Explanation},
 *   "profile.interests": {request: {}, reply: {learned: Controls.Interest[], removed: string[][]}},
 *   "profile.helping": {request: {}, reply: Controls.Helping},
 *   "rules.list": {request: {text: string, offset: number}, reply: {rules: Controls.Rule[], total: number}},
 *   "rules.set": {request: {pattern: string, action: Controls.Action | null}, reply: {}},
 *   "rules.set_site": {request: {url: string, action: Controls.Action | null}, reply: {}},
 *   "rules.clear": {request: {}, reply: {}},
 *   "jobs.open": {request: {}, reply: {job: string}},
 *   "jobs.upload": {request: {job: string, data: string}, reply: {}},
 *   "jobs.start": {request: {job: string, task: {kind: keyof Controls.Tasks}}, reply: {}},
 *   "jobs.progress": {request: {job: string}, reply: Controls.Progress},
 *   "jobs.download": {request: {job: string, offset: number}, reply: {data: string}},
 *   "jobs.close": {request: {job: string}, reply: {}},
 *   "federation.status": {request: {}, reply: Controls.Federation},
 *   "federation.join": {request: {url: string, invite: string, earlier_history: boolean}, reply: Controls.Federation},
 *   "federation.leave": {request: {}, reply: Controls.Federation},
 * } & DecoyHostMessages} HostMessages
 */

/**
 * @template T
 * @typedef {{ok: T} | {error: {code: string, message: string}}} Reply
 */

/** A failure with a stable code, from the host or the background. */
export class FedpsError extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * Asks the background, from one of the extension's own pages.
 * @template {keyof BackgroundMessages} T
 * @param {T} type
 * @param {BackgroundMessages[T]["request"]} request
 * @returns {Promise<BackgroundMessages[T]["reply"]>}
 */
export async function askBackground(type, request) {
  /** @type {Reply<BackgroundMessages[T]["reply"]>} */
  const reply = await chrome.runtime.sendMessage({ type, request });
  if ("error" in reply) throw new FedpsError(reply.error);
  return reply.ok;
}

/**
 * Resolves once the tab has acted, or at once if it shows no search engine.
 * @template {keyof TabMessages} T
 * @param {number} tabId
 * @param {T} type
 * @param {TabMessages[T]["request"]} request
 * @returns {Promise<TabMessages[T]["reply"] | undefined>}
 */
export function tellTab(tabId, type, request) {
  return chrome.tabs.sendMessage(tabId, { type, request }).catch(() => {});
}
