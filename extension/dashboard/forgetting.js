// Forgetting many searches: choose which, see how many, confirm.

import { runTask } from "../shared/jobs.js";
import { askBackground } from "../shared/messages.js";
import { confirmDialog, field, h, plural, say, t } from "../shared/ui.js";

/** @import {ToForget} from "../shared/controls.js" */

const HOUR = 3_600_000;

/**
 * Resolves to whether anything was forgotten.
 * @param {string} typed What the user was looking for.
 * @param {Element} status
 */
export async function chooseAndForget(typed, status) {
  const selection = await choose(typed);
  if (!selection) return false;
  const { searches, trimmed } = await runTask("forget", { selection, dry_run: true }, { status });
  // Even with no search left to remove, decoys and set-aside copies can hold the text.
  const agreed =
    searches + trimmed === 0 ||
    (await confirmDialog(
      plural("forget_question", searches),
      t("forget_verb"),
      trimmed > 0 && h("p", {}, t("forget_trimmed", trimmed)),
      h("p", { className: "muted" }, t("forget_final")),
    ));
  if (!agreed) return false;
  await askBackground("tabs.forget", {});
  const forgotten = await runTask("forget", { selection }, { status });
  say(plural("forget_done", forgotten.searches));
  return true;
}

/**
 * @param {string} typed
 * @returns {Promise<ToForget | null>}
 */
async function choose(typed) {
  const text = h("input", { required: true, value: typed, maxLength: 1000 });
  const site = h("input", { required: true, placeholder: "example.com", maxLength: 1000 });
  const [first, last] = [0, 1].map(() => h("input", { type: "date", required: true }));
  const lastHours = (/** @type {number} */ hours) => () => ({
    since: new Date(Date.now() - hours * HOUR).toISOString(),
  });
  /** @type {Record<string, [() => ToForget, ...HTMLElement[]]>} */
  const ways = {
    hour: [lastHours(1)],
    day: [lastHours(24)],
    period: [
      () => ({ since: midnight(first.value, 0), until: midnight(last.value, 1) }),
      field(t("forget_from"), first),
      field(t("forget_to"), last),
    ],
    text: [() => ({ matching: text.value }), field(t("forget_textHint"), text)],
    site: [() => ({ site: site.value }), field(t("forget_siteHint"), site)],
    all: [() => ({ all: true })],
  };
  const options = Object.keys(ways).map((way) => h("option", { value: way }, t(`forget_${way}`)));
  const select = h("select", {}, ...options);
  const details = h("div", { className: "row" });
  const showDetails = () => {
    const [, ...fields] = ways[select.value];
    details.replaceChildren(...fields);
  };
  select.value = typed ? "text" : "hour";
  select.onchange = showDetails;
  showDetails();
  const what = field(t("forget_what"), select);
  const chosen = await confirmDialog(t("forget_title"), t("forget_next"), what, details);
  return chosen ? ways[select.value][0]() : null;
}

/**
 * @param {string} day
 * @param {number} daysLater
 */
function midnight(day, daysLater) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}
