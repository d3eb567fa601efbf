// The background's part in the welcome page, the dashboard, the context menu and the shortcut.

import { searxngPatterns } from "../shared/access.js";
import { tellTab } from "../shared/messages.js";
import { askHost } from "./host.js";
import { forgetPages } from "./pages.js";

/** @import {Action} from "../shared/controls.js" */
/** @import {Handlers} from "./router.js" */

/** @type {Action[]} */
const MENU_ACTIONS = ["pin", "raise", "lower", "block"];

/** @type {Pick<Handlers, "host.ask" | "tabs.forget">} */
export const controlHandlers = {
  async "host.ask"({ type, request }) {
    const reply = await askHost(type, request);
    if (type.startsWith("settings.") && "paused" in reply)
      await chrome.storage.local.set({ paused: reply.paused });
    return reply;
  },
  "tabs.forget": forgetPages,
};

export function watchControls() {
  chrome.runtime.onInstalled.addListener(welcomeOnce);
  chrome.runtime.onInstalled.addListener(buildMenu);
  chrome.runtime.onStartup.addListener(buildMenu);
  chrome.storage.local.onChanged.addListener((changes) => "searxng" in changes && buildMenu());
  chrome.storage.local.onChanged.addListener((changes) => "paused" in changes && showPause());
  showPause();
  chrome.contextMenus.onClicked.addListener(applyMenuRule);
  chrome.commands.onCommand.addListener((command, tab) => {
    if (command === "engine-order" && tab?.id !== undefined)
      tellTab(tab.id, "view.engineOrder", {});
  });
}

/** The icon is grey while fedps is paused, as far as the popup or dashboard last saw. */
async function showPause() {
  const { paused } = await chrome.storage.local.get("paused");
  if (paused === undefined) return;
  await chrome.action.setIcon({ path: `/icons/${paused ? "paused" : "32"}.png` });
}

/** An extension loaded from the command line is installed anew at every start. */
async function welcomeOnce() {
  if ((await chrome.storage.local.get("welcomed")).welcomed) return;
  await chrome.storage.local.set({ welcomed: true });
  await chrome.tabs.create({ url: chrome.runtime.getURL("welcome/welcome.html") });
}

function buildMenu() {
  return navigator.locks.request("menu", async () => {
    const [{ matches = [] }] = chrome.runtime.getManifest().content_scripts ?? [];
    const documentUrlPatterns = [...matches, ...(await searxngPatterns())];
    await chrome.contextMenus.removeAll();
    for (const id of MENU_ACTIONS) {
      const title = chrome.i18n.getMessage(`menu_${id}`);
      chrome.contextMenus.create({ id, title, contexts: ["link"], documentUrlPatterns });
    }
  });
}

/**
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
async function applyMenuRule({ menuItemId, linkUrl = "", pageUrl = "" }, tab) {
  const action = MENU_ACTIONS.find((id) => id === menuItemId);
  if (!action || tab?.id === undefined) return;
  // A result's link may be the engine's own redirect, and the engine must not get the rule.
  const leavesEngine = URL.parse(linkUrl)?.hostname !== URL.parse(pageUrl)?.hostname;
  const url = (await tellTab(tab.id, "view.menuResult", {})) ?? (leavesEngine && linkUrl);
  if (!url) return;
  await askHost("rules.set_site", { url, action });
  await tellTab(tab.id, "view.rerank", {});
}
