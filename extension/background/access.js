// Runs the content scripts on the user's SearXNG instances, and reports withheld engines.

import { searxngPatterns, withheldEngines } from "../shared/access.js";
import { showWarning } from "./toolbar.js";

let refreshed = Promise.resolve();

export function watchAccess() {
  const queueRefresh = () => void (refreshed = refreshed.then(refresh).catch(console.warn));
  chrome.permissions.onAdded.addListener(queueRefresh);
  chrome.permissions.onRemoved.addListener(queueRefresh);
  chrome.storage.local.onChanged.addListener((changes) => "searxng" in changes && queueRefresh());
  queueRefresh();
}

async function refresh() {
  const matches = await searxngPatterns();
  const [registered] = await chrome.scripting.getRegisteredContentScripts({ ids: ["searxng"] });
  if (String(registered?.matches ?? []) !== String(matches)) {
    if (registered) await chrome.scripting.unregisterContentScripts({ ids: ["searxng"] });
    if (matches.length) await register(matches);
  }
  const names = (await withheldEngines()).map(({ name }) => name).join(", ");
  await showWarning("access", names && chrome.i18n.getMessage("access_missing", names));
}

/** @param {string[]} matches */
async function register(matches) {
  const [{ js, css }] = chrome.runtime.getManifest().content_scripts ?? [];
  // Firefox reports the manifest's files by their full addresses, but takes only paths.
  const paths = (/** @type {string[]} */ files = []) =>
    files.map((file) => file.replace(chrome.runtime.getURL(""), ""));
  await chrome.scripting.registerContentScripts([
    { id: "searxng", matches, js: paths(js), css: paths(css), runAt: "document_start" },
  ]);
}
