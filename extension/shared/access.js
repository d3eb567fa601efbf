// Which engines the browser lets the extension read, the user's own SearXNG instances included.

import "./engines.js";

/** @returns {Promise<string[]>} Match patterns. */
export async function searxngPatterns() {
  const { searxng = [] } = await chrome.storage.local.get("searxng");
  return /** @type {string[]} */ (searxng);
}

/** The engines that the browser withholds, in whole or in part, with the origins to ask for. */
export async function withheldEngines() {
  const own = await searxngPatterns();
  const engines = fedpsEngines.map(({ name, hosts }) => ({
    name,
    origins: hosts.length ? hosts.map((host) => `https://${host}/*`) : own,
  }));
  const granted = await Promise.all(
    engines.map(({ origins }) => chrome.permissions.contains({ origins })),
  );
  return engines.filter((_, index) => !granted[index]);
}
