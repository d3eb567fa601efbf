// Picks up what `fedps install` did while the browser was open.

import { startHost } from "./host.js";

export function watchUpgrades() {
  // Coming back from the terminal is when there may be something new.
  chrome.windows.onFocusChanged.addListener((windowId) => {
    if (windowId === chrome.windows.WINDOW_ID_NONE) return;
    startHost();
    reloadIfUpgraded();
  });
  reloadIfUpgraded();
}

/** Reloading also ends the old host. */
async function reloadIfUpgraded() {
  // `fedps install` writes this file last. A copy from a store has none.
  const build = await fetch(chrome.runtime.getURL("build.txt"), { cache: "no-store" }).then(
    (response) => response.text(),
    () => "",
  );
  const { build: running } = await chrome.storage.local.get("build");
  if (!build || build === running) return;
  await chrome.storage.local.set({ build });
  if (running) chrome.runtime.reload();
}
