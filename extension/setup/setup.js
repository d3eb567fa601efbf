// The page that shows the host's status, asks for withheld engines and adds SearXNG instances.

import { searxngPatterns, withheldEngines } from "../shared/access.js";
import { askBackground } from "../shared/messages.js";

const text = chrome.i18n.getMessage;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const address = /** @type {HTMLInputElement} */ (byId("address"));

async function showHost() {
  const { problem, hello } = await askBackground("host.status", {});
  byId("host").textContent = problem ?? text("setup_hostReady", hello?.version);
}

async function showAccess() {
  const withheld = await withheldEngines();
  const names = (withheld.length ? withheld : fedpsEngines.filter(({ hosts }) => hosts.length)).map(
    ({ name }) => name,
  );
  byId("access").textContent = text(
    withheld.length ? "access_missing" : "setup_allGranted",
    names.join(", "),
  );
  byId("grant").hidden = !withheld.length;
  byId("grant").onclick = () =>
    chrome.permissions.request({ origins: withheld.flatMap(({ origins }) => origins) });
}

async function showInstances() {
  const items = (await searxngPatterns()).map((pattern) => {
    const button = document.createElement("button");
    button.textContent = text("setup_remove", pattern.slice(0, -"/*".length));
    button.onclick = () => removeInstance(pattern);
    const item = document.createElement("li");
    item.append(button);
    return item;
  });
  byId("instances").replaceChildren(...items);
}

/**
 * @param {string} typed
 * @returns {Promise<string>} Why it was not added, or "".
 */
async function addInstance(typed) {
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || !/^[\w.-]+$/.test(url.hostname))
    return text("setup_badAddress", typed);
  // Match patterns cannot name a port.
  const pattern = `${url.protocol}//${url.hostname}/*`;
  if (fedpsEngines.some(({ hosts }) => hosts.includes(url.hostname)))
    return text("setup_builtIn", url.hostname);
  // Before any other wait: a browser asks only while it is handling the click.
  if (!(await chrome.permissions.request({ origins: [pattern] })))
    return text("setup_refused", url.hostname);
  await chrome.storage.local.set({
    searxng: [...new Set([...(await searxngPatterns()), pattern])],
  });
  address.value = "";
  return "";
}

/** @param {string} pattern */
async function removeInstance(pattern) {
  await chrome.storage.local.set({
    searxng: (await searxngPatterns()).filter((kept) => kept !== pattern),
  });
  await chrome.permissions.remove({ origins: [pattern] });
  address.focus();
}

document.documentElement.lang = chrome.i18n.getUILanguage();
for (const element of document.querySelectorAll("[data-text]")) {
  element.textContent = text(element.getAttribute("data-text") ?? "");
}
byId("check").onclick = showHost;
byId("add").onsubmit = async (event) => {
  event.preventDefault();
  byId("refusal").textContent = await addInstance(address.value.trim());
};
chrome.permissions.onAdded.addListener(showAccess);
chrome.permissions.onRemoved.addListener(showAccess);
chrome.storage.local.onChanged.addListener(showInstances);
showHost();
showAccess();
showInstances();
