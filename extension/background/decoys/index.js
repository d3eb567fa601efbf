// What the rest of the background needs to know of decoys.

import { chosenTarget } from "../../shared/search-choice.js";
import { askHost, onHostStatus } from "../host.js";
import { onNewSearch } from "../searches.js";
import { watchKeyword } from "./keyword.js";
import { refreshRests, restEngine, showRests } from "./objections.js";
import { checkDecoys, lastRefusal, mayEditHistory } from "./planning.js";
import { follow, forgetAccompanied, searchTogether } from "./sending.js";
import { sweep } from "./traces.js";

/** @import {DecoyBackgroundMessages} from "../../shared/decoy-messages.js" */
/** @import {Handlers} from "../router.js" */

const SWEPT_AT_START = 20;

/** @type {Pick<Handlers, keyof DecoyBackgroundMessages>} */
export const decoyHandlers = {
  "searchbox.check": async ({ query }, { tab }) => checkDecoys(query, await chosenTarget(), tab),

  "searchbox.search": async ({ query, ...options }, { tab }) =>
    searchTogether(query, tab ?? (await chrome.tabs.create({})), options),

  "decoys.state": async () => ({
    ...(await askHost("decoys.status", {})),
    lastRefusal: await lastRefusal(),
  }),

  async "decoys.change"(request) {
    const status = await askHost("decoys.change", request);
    await showRests(status);
    return status;
  },
};

export function watchDecoys() {
  onNewSearch(follow);
  watchKeyword();
  chrome.tabs.onRemoved.addListener(forgetAccompanied);

  // A captcha shown to the user counts as much as one shown to a decoy.
  chrome.tabs.onUpdated.addListener(async (_, { url }, { incognito }) => {
    const engine = url && !incognito && fedpsEngines.find(({ challenge }) => challenge?.test(url));
    if (engine && (await isOn())) await restEngine(engine.id);
  });

  onHostStatus(async ({ state }) => {
    if (state === "ready" && (await mayEditHistory())) await refreshRests();
  });

  chrome.runtime.onStartup.addListener(async () => {
    if (!(await mayEditHistory())) return;
    await sweep((await askHost("decoys.list", { offset: 0, limit: SWEPT_AT_START })).decoys);
  });
}

async function isOn() {
  return (await mayEditHistory()) && (await askHost("decoys.status", {})).settings.enabled;
}
