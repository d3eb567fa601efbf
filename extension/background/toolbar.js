// The toolbar icon says when something is wrong: "!" for the host, "?" for a page or its engine.

/** @import {HostStatus, PageState} from "../shared/messages.js" */

let hostProblem = "";
let accessProblem = "";

/** @param {HostStatus} status */
export function showHostStatus(status) {
  hostProblem = status.problem ?? "";
  return showProblems();
}

/** @param {string[]} engineNames The engines that the browser keeps the extension away from. */
export function showMissingAccess(engineNames) {
  accessProblem = engineNames.length
    ? chrome.i18n.getMessage("access_missing", engineNames.join(", "))
    : "";
  return showProblems();
}

async function showProblems() {
  await Promise.all([
    chrome.action.setBadgeBackgroundColor({ color: "#b3261e" }),
    chrome.action.setBadgeText({ text: hostProblem ? "!" : accessProblem ? "?" : "" }),
    chrome.action.setTitle({ title: hostProblem || accessProblem || "fedps" }),
  ]);
}

/**
 * @param {number} tabId
 * @param {PageState["kind"]} kind
 */
export async function showPageKind(tabId, kind) {
  const title = chrome.i18n.getMessage("page_unreadable");
  try {
    if (kind === "unreadable") {
      await chrome.action.setTitle({ tabId, title });
      await chrome.action.setBadgeText({ tabId, text: "?" });
    } else if ((await chrome.action.getTitle({ tabId })) === title) {
      // Null hands the badge back to the text that all tabs share. A title has no such value.
      await chrome.action.setBadgeText({ tabId, text: /** @type {any} */ (null) });
      await chrome.action.setTitle({ tabId, title: await chrome.action.getTitle({}) });
    }
  } catch {
    // The tab has closed.
  }
}
