// "Is it helping?": fedps's share of the comparisons that the user's clicks decided.

import { changeSettings } from "../shared/choices.js";
import { card, fill, formatDate, h, host, switchRow, t } from "../shared/ui.js";
import { figures } from "./figures.js";

/** @import {Helping} from "../shared/controls.js" */

const [WIDTH, HEIGHT] = [680, 250];
const PLOT = { left: 42, right: WIDTH - 4, top: 10, bottom: HEIGHT - 26 };

/** @param {HTMLElement} element */
export async function mountHelping(element) {
  const [{ verdict, wins, losses, ties, points }, { compare }] = await Promise.all([
    host("profile.helping", {}),
    host("settings.get", {}),
  ]);
  const now = points.at(-1);
  const range = now && t("helping_range", ...[now.share, now.low, now.high].map(percent));
  fill(
    element,
    card(
      t(`helping_${verdict}`),
      h("p", { className: "muted" }, range ?? t("helping_nothing")),
      range && points.length > 1 && chart(points, range),
      figures(
        [t("helping_wins"), String(wins)],
        [t("helping_losses"), String(losses)],
        [t("helping_ties"), String(ties)],
      ),
    ),
    card(
      t("helping_how"),
      h("p", { className: "muted" }, t("helping_method")),
      switchRow(t("helping_compare"), "", compare, (on) => changeSettings({ compare: on })),
    ),
  );
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/**
 * @param {Helping["points"]} points
 * @param {string} description
 */
function chart(points, description) {
  const { left, right, top, bottom } = PLOT;
  const [first, last] = [points[0].time, points[points.length - 1].time];
  const x = (/** @type {number} */ time) =>
    left + ((right - left) * (time - first)) / (last - first || 1);
  const y = (/** @type {number} */ share) => bottom - (bottom - top) * share;
  const trace = (/** @type {"share" | "low" | "high"} */ value) =>
    points.map((point) => `${x(point.time)},${y(point[value])}`);
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("path", { class: share === 0.5 ? "even" : "grid", d: `M${left} ${y(share)}H${right}` }),
    svg("text", { x: left - 8, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    ...grid,
    svg("polygon", {
      class: "band",
      points: [...trace("high"), ...trace("low").reverse()].join(" "),
    }),
    svg("polyline", { class: "share", points: trace("share").join(" ") }),
    svg("text", { x: right - 6, y: top + 18, "text-anchor": "end" }, t("helping_wins")),
    svg("text", { x: right - 6, y: bottom - 10, "text-anchor": "end" }, t("helping_losses")),
    svg("text", { x: left, y: HEIGHT - 6 }, formatDate(first)),
    svg("text", { x: right, y: HEIGHT - 6, "text-anchor": "end" }, formatDate(last)),
  );
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}
