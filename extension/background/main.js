import { watchAccess } from "./access.js";
import { controlHandlers, watchControls } from "./controls.js";
import { decoyHandlers, watchDecoys } from "./decoys/index.js";
import { checkHost, onHostStatus, startHost } from "./host.js";
import { flushOutbox } from "./outbox.js";
import { pageState, watchTabs } from "./pages.js";
import { serve } from "./router.js";
import { searchHandlers } from "./searches.js";
import { showHostStatus } from "./toolbar.js";
import { watchUpgrades } from "./upgrade.js";

serve({
  ...searchHandlers,
  ...controlHandlers,
  ...decoyHandlers,
  "tab.state": async ({ tabId }) => ({ page: await pageState(tabId), host: await checkHost() }),
  "host.status": checkHost,
});

onHostStatus(showHostStatus);
onHostStatus((status) => status.state === "ready" && flushOutbox());
watchTabs();
watchAccess();
watchUpgrades();
watchControls();
watchDecoys();

// The listener makes the browser run this file as it starts, so the first search finds a warm host.
chrome.runtime.onStartup.addListener(startHost);
startHost();
