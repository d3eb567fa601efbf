// The toolbar icon says when something is wrong: "!" anywhere, "?" on a page that cannot be read.

/** @import {HostStatus, PageState} from "../shared/messages.js" */

/** @type {Map<string, string | null | undefined>} */
const warnings = new Map();

/**
 * @param {string} subject
 * @param {string | null | undefined} text Without one, the subject's warning is taken down.
 */
export async function showWarning(subject, text) {
  if ((warnings.get(subject) ?? "") === (text ?? "") && warnings.has(subject)) return;
  const title = [...warnings.set(subject, text).values()].filter(Boolean).join("\n");
  await Promise.all([
    chrome.action.setBadgeBackgroundColor({ color: "#b3261e" }),
    chrome.action.setBadgeText({ text: title ? "!" : "" }),
    chrome.action.setTitle({ title: title || "fedps" }),
  ]);
}

/** @param {HostStatus} status */
export function showHostStatus(status) {
  return showWarning("host", status.problem);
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
