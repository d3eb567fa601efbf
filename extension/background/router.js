// Hands each message to its handler, and keeps search engines' pages to their own few.

/** @import {BackgroundMessages} from "../shared/messages.js" */

/**
 * @typedef {{[T in keyof BackgroundMessages]: (
 *   request: BackgroundMessages[T]["request"],
 *   sender: chrome.runtime.MessageSender,
 * ) => Promise<BackgroundMessages[T]["reply"]>}} Handlers
 */

/** @param {Handlers} handlers */
export function serve(handlers) {
  chrome.runtime.onMessage.addListener(({ type, request }, sender, respond) => {
    const fromOwnPage = sender.url?.startsWith(chrome.runtime.getURL(""));
    if (!Object.hasOwn(handlers, type) || !(fromOwnPage || type.startsWith("page."))) return false;
    handlers[/** @type {keyof Handlers} */ (type)](request, sender).then(
      (ok) => respond({ ok: ok ?? null }),
      (error) => respond({ error: { code: error.code ?? "internal", message: error.message } }),
    );
    return true;
  });
}
