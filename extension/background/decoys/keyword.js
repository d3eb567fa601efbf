// The address-bar keyword.

import { chosenTarget } from "../../shared/search-choice.js";
import { checkDecoys } from "./planning.js";
import { searchTogether } from "./sending.js";

const NEW_TAB_PAGE = /^(\w+:\/\/newtab\/?|about:(newtab|home))$/;

export function watchKeyword() {
  // Checking while the user types also has the host ready by the time they press Enter.
  chrome.omnibox.onInputChanged.addListener(async (text) => {
    const target = await chosenTarget();
    const refusal = text.trim() && (await checkDecoys(text, target));
    const search = chrome.i18n.getMessage("searchbox_keyword", [target.name]);
    const note = chrome.i18n.getMessage(
      refusal ? `decoys_none_${refusal}` : "searchbox_withDecoys",
    );
    chrome.omnibox.setDefaultSuggestion({ description: `${search} · ${note}` });
  });

  chrome.omnibox.onInputEntered.addListener(async (text, disposition) => {
    const started = Date.now();
    const query = text.trim();
    if (!query) return;
    const [current] =
      disposition === "currentTab"
        ? await chrome.tabs.query({ active: true, lastFocusedWindow: true })
        : [];
    const active = disposition !== "newBackgroundTab";
    const tab = current ?? (await chrome.tabs.create({ active }));
    const disposable = !current || NEW_TAB_PAGE.test(current.url ?? "");
    await searchTogether(query, tab, { started, disposable });
  });
}
