// The search box. With "?q=" in its address it searches at once, as a default engine must.

import { askBackground } from "../shared/messages.js";
import { chooseTarget, chosenTarget, searchTargets, searchUrl } from "../shared/search-choice.js";
import { act, brand, h, startPage, t } from "../shared/ui.js";

const given = new URLSearchParams(location.search).get("q")?.trim() ?? "";
if (given) {
  // Otherwise Back would search again.
  history.replaceState(null, "", location.pathname);
  search(given, performance.timeOrigin);
}

/**
 * @param {string} query
 * @param {number} started
 */
async function search(query, started) {
  try {
    const disposable = history.length === 1;
    const elsewhere = await askBackground("searchbox.search", { query, started, disposable });
    // The address bar brought this tab here only in passing.
    if (elsewhere && query === given) history.back();
  } catch {
    location.href = searchUrl((await chosenTarget()).address, query);
  }
}

const input = h("input", {
  type: "search",
  className: "grow",
  value: given,
  ariaLabel: t("searchbox_search"),
  autocomplete: "off",
  oninput: act(showOutlook),
});
const note = h("span", { className: "muted grow", role: "status" });

/** Asking while the user types also has the host ready by the time they press Enter. */
async function showOutlook() {
  const query = input.value.trim();
  const refusal = await askBackground("searchbox.check", { query });
  if (query !== input.value.trim()) return;
  const willHaveDecoys = !refusal || (!query && refusal === "no_words");
  note.textContent = t(willHaveDecoys ? "searchbox_withDecoys" : `decoys_none_${refusal}`);
}

const [targets, chosen] = await Promise.all([searchTargets(), chosenTarget()]);
const engines = h(
  "select",
  { ariaLabel: t("decoys_engine") },
  ...targets.map(({ name, address }) =>
    h("option", { value: address, selected: address === chosen.address }, name),
  ),
);
engines.onchange = act(() => chooseTarget(engines.value).then(showOutlook));

const form = h(
  "form",
  { className: "row wrap", role: "search" },
  input,
  h("button", { className: "primary" }, t("searchbox_search")),
);
form.onsubmit = act(() => input.value.trim() && search(input.value.trim(), Date.now()));

const settings = h("a", { href: "../dashboard/dashboard.html#decoys" }, t("searchbox_settings"));
startPage();
document.body.prepend(
  h(
    "main",
    { className: "stack" },
    h("h1", { className: "brand" }, ...brand()),
    form,
    h("footer", { className: "row wrap small" }, engines, note, settings),
  ),
);
input.focus();
if (!given) act(showOutlook)();
