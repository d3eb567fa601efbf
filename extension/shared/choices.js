// The controls that the popup and the dashboard have in common.

import { act, h, host, settingRow, switchRow, t } from "./ui.js";

/** @import {Action, Rule, Settings} from "./controls.js" */

/** @type {Action[]} */
export const ACTIONS = ["pin", "raise", "lower", "block"];
const STRENGTHS = [0, 0.5, 1, 1.5, 2];

/** @param {Partial<Settings>} changes */
export function changeSettings(changes) {
  return host("settings.change", { changes });
}

/**
 * @param {Settings} settings
 * @param {() => unknown} [changed]
 */
export function strengthRow({ strength }, changed) {
  const slider = h("input", { type: "range", min: "0", max: String(STRENGTHS.length - 1) });
  const name = h("span", { className: "muted", ariaHidden: "true" });
  const showName = () => (name.textContent = slider.ariaValueText = t(`strength_${slider.value}`));
  slider.valueAsNumber = Math.round(strength / STRENGTHS[1]);
  slider.oninput = showName;
  slider.onchange = act(async () => {
    await changeSettings({ strength: STRENGTHS[slider.valueAsNumber] });
    await changed?.();
  });
  showName();
  const row = settingRow(t("strength"), "", slider);
  slider.before(name);
  return row;
}

/**
 * @param {string} label
 * @param {string} engine
 * @param {Settings} settings
 * @param {() => unknown} [changed]
 */
export function engineSwitch(label, engine, settings, changed) {
  return switchRow(label, "", !settings.engines_off.includes(engine), async (on) => {
    await inTurn(async () => {
      const others = (await host("settings.get", {})).engines_off.filter((id) => id !== engine);
      await changeSettings({ engines_off: on ? others : [...others, engine] });
    });
    await changed?.();
  });
}

/**
 * Keeps quick clicks, in any of the extension's pages, from undoing each other.
 * @param {() => Promise<void>} change
 */
function inTurn(change) {
  return navigator.locks.request("settings", change);
}

/**
 * @param {string} label
 * @param {Action | ""} chosen
 * @param {(Action | "")[]} actions "" stands for no rule.
 */
export function actionSelect(label, chosen, actions) {
  const options = [...new Set([...actions, chosen])].map((value) =>
    h("option", { value, selected: value === chosen }, t(`action_${value || "none"}`)),
  );
  return h("select", { ariaLabel: label }, ...options);
}

/** @param {HTMLSelectElement} select */
export function chosenAction(select) {
  return /** @type {Action} */ (select.value) || null;
}

/**
 * The site, if the rule covers just one whole site, or else its pattern.
 * @param {Rule} rule
 */
export function ruleName({ pattern }) {
  return /^\*:\/\/\*\.([^/]+\.[^/]+)\/\*$/.exec(pattern)?.[1] ?? pattern;
}
