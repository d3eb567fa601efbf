// The page's results as it shows them: how far each moved, why, and its site's rule.

import { ACTIONS, actionSelect, chosenAction, ruleName } from "../shared/choices.js";
import { act, formatDate, formatList, h, host, plural, t } from "../shared/ui.js";

/** @import {Explained, Explanation, Reason} from "../shared/controls.js" */
/** @import {Result, ShownSearch} from "../shared/messages.js" */

/**
 * How many places each shown result climbed, by its index. Hiding a result moves no other.
 * @param {ShownSearch} shown
 */
export function climbs({ search: { order } }) {
  const engineOrder = order.toSorted((a, b) => a - b);
  return new Map(order.map((index, place) => [index, engineOrder.indexOf(index) - place]));
}

/**
 * @param {ShownSearch} shown
 * @param {Explanation} explanation
 * @param {() => unknown} changed
 */
export function resultList(shown, explanation, changed) {
  const moves = climbs(shown);
  const rows = [...new Set([...moves.keys(), ...shown.blocked])].map((index) =>
    resultRow(
      index,
      shown.search.results[index],
      explanation.results[index],
      moves.get(index) ?? 0,
      changed,
    ),
  );
  return h("ol", { className: "list" }, ...rows);
}

/**
 * @param {number} index
 * @param {Result} result
 * @param {Explained} explained
 * @param {number} climb
 * @param {() => unknown} changed
 */
function resultRow(index, { url, title }, { site, rule, reasons }, climb, changed) {
  const label = t("popup_ruleFor", rule ? ruleName(rule) : site);
  const select = actionSelect(label, rule?.action ?? "", ["", ...ACTIONS]);
  select.id = `rule-${index}`;
  select.disabled = !site;
  select.onchange = act(async () => {
    const action = chosenAction(select);
    if (rule) await host("rules.set", { pattern: rule.pattern, action });
    else await host("rules.set_site", { url, action });
    await changed();
  });
  const why =
    rule && rule.action !== "allow"
      ? [t(`why_${rule.action}`, ruleName(rule))]
      : reasons.filter(({ effect }) => effect * climb > 0).map(describe);
  if (climb > 0 && !why.length) why.push(t("why_others"));
  return h(
    "li",
    { className: "row" },
    moveBadge(climb),
    h(
      "div",
      { className: "grow" },
      h("span", { className: "clip", title }, title),
      h("span", { className: "clip muted small" }, site),
      ...why.map((line) => h("p", { className: "why muted small" }, line)),
    ),
    select,
  );
}

/** @param {number} climb */
function moveBadge(climb) {
  if (!climb) return h("span", { className: "move" });
  const [direction, arrow] = climb > 0 ? ["up", "↑"] : ["down", "↓"];
  const places = Math.abs(climb);
  const ariaLabel = plural(`popup_${direction}`, places);
  return h("span", { className: `move ${direction}`, role: "img", ariaLabel }, arrow + places);
}

/** @param {Reason} reason */
function describe({ kind, effect, time, words }) {
  if (time) return t(effect > 0 ? "why_opened_up" : "why_opened_down", formatDate(time));
  if (words) return t("why_topicNamed", formatList(words.map((word) => `“${word}”`)));
  return t(`why_${kind}_${effect > 0 ? "up" : "down"}`);
}
