// The engines that the search box and the address-bar keyword can send a query to.

import { searxngPatterns } from "./access.js";
import "./engines.js";

/**
 * @typedef {object} SearchTarget
 * @property {string} engine Its id.
 * @property {string} name
 * @property {string} address A query is appended to it.
 */

const DEFAULT_ENGINE = "duckduckgo";

/** @returns {Promise<SearchTarget[]>} */
export async function searchTargets() {
  const instances = (await searxngPatterns()).map((pattern) => pattern.replace(/\/?\*$/, ""));
  return [
    ...fedpsEngines.flatMap(({ id, name, search }) =>
      search ? [{ engine: id, name, address: search }] : [],
    ),
    ...instances.map((instance) => ({
      engine: "searxng",
      name: instance.replace(/^\w+:\/\//, ""),
      address: `${instance}/search?q=`,
    })),
  ];
}

export async function chosenTarget() {
  const [targets, { searchAddress }] = await Promise.all([
    searchTargets(),
    chrome.storage.local.get("searchAddress"),
  ]);
  return (
    targets.find(({ address }) => address === searchAddress) ??
    /** @type {SearchTarget} */ (targets.find(({ engine }) => engine === DEFAULT_ENGINE))
  );
}

/** @param {string} address */
export function chooseTarget(address) {
  return chrome.storage.local.set({ searchAddress: address });
}

/**
 * Real queries and decoys alike are spelled here, so that their addresses cannot differ in form.
 * @param {string} address
 * @param {string} query
 */
export function searchUrl(address, query) {
  return address + new URLSearchParams({ q: query }).toString().slice("q=".length);
}
