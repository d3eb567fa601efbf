// Pause, strength, engines, and limits on what is kept.

import "../shared/engines.js";
import { changeSettings, engineSwitch, strengthRow } from "../shared/choices.js";
import { runTask } from "../shared/jobs.js";
import { askBackground } from "../shared/messages.js";
import {
  act,
  card,
  confirmDialog,
  field,
  fill,
  h,
  host,
  plural,
  say,
  settingRow,
  switchRow,
  t,
} from "../shared/ui.js";

/** @import {Settings} from "../shared/controls.js" */

const RETENTION_DAYS = [30, 90, 180, 365, 730];
const DAY = 86_400_000;

/** @param {HTMLElement} element */
export async function mountSettings(element) {
  const settings = await host("settings.get", {});
  const engines = fedpsEngines.map(({ id, name }) => engineSwitch(name, id, settings));
  fill(
    element,
    card(
      t("settings_ranking"),
      switchRow(t("settings_on"), t("settings_onHint"), !settings.paused, (on) =>
        changeSettings({ paused: !on }),
      ),
      strengthRow(settings),
    ),
    card(t("settings_keeping"), ...retentionRow(settings), neverForm(settings)),
    card(
      t("settings_engines"),
      h("div", { className: "columns" }, ...engines),
      h("p", {}, h("a", { href: "../setup/setup.html" }, t("settings_setup"))),
    ),
  );
}

/** @param {Settings} settings */
function retentionRow({ retention_days }) {
  let saved = retention_days ?? 0;
  const options = [...new Set([0, ...RETENTION_DAYS, saved])].map((days) =>
    h("option", { value: String(days) }, days ? t("settings_days", days) : t("settings_forever")),
  );
  const select = h("select", {}, ...options);
  const status = h("div", { role: "status" });

  /** @param {number} days */
  async function mayExpire(days) {
    const until = new Date((Math.floor(Date.now() / DAY) - days) * DAY).toISOString();
    const fields = { selection: { until }, dry_run: true };
    const { searches } = await runTask("forget", fields, { status });
    const final = h("p", { className: "muted" }, t("forget_final"));
    return !searches || confirmDialog(plural("forget_question", searches), t("forget_verb"), final);
  }

  select.value = String(saved);
  select.onchange = act(async () => {
    const days = Number(select.value);
    try {
      if (days && !(await mayExpire(days))) return;
      await askBackground("tabs.forget", {});
      await runTask("set_retention", { days: days || null }, { status });
      saved = days;
      say(t("settings_saved"));
    } finally {
      select.value = String(saved);
    }
  });
  return [settingRow(t("settings_retention"), t("settings_retentionHint"), select), status];
}

/** @param {Settings} settings */
function neverForm(settings) {
  const [words, sites] = [0, 1].map(() => h("textarea", { rows: 4, spellcheck: false }));
  const show = (/** @type {Settings} */ { never_words, never_sites }) => {
    words.value = never_words.join("\n");
    sites.value = never_sites.join("\n");
  };
  const items = (/** @type {HTMLTextAreaElement} */ { value }) => value.split(/[\n,，、;；]/);
  const onsubmit = act(async () => {
    show(await changeSettings({ never_words: items(words), never_sites: items(sites) }));
    say(t("settings_saved"));
  });
  show(settings);
  return h(
    "form",
    { className: "stack", onsubmit },
    h(
      "div",
      { className: "columns" },
      field(t("settings_neverWords"), words),
      field(t("settings_neverSites"), sites),
    ),
    h(
      "div",
      { className: "row" },
      h("p", { className: "muted small grow" }, t("settings_neverHint")),
      h("button", {}, t("settings_save")),
    ),
  );
}
