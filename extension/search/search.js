// The search box.

import { askBackground } from "../shared/messages.js";
import { chooseTarget, chosenTarget, searchTargets } from "../shared/search-choice.js";
import { act, brand, h, startPage, t } from "../shared/ui.js";
import { given, search } from "./send.js";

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
