// Learning from earlier searches: on the welcome page, and in the dashboard.

import { browserHistoryLog } from "./browser-history.js";
import { runTask } from "./jobs.js";
import { act, button, card, fill, h, plural, t } from "./ui.js";

/** @import {Imported} from "./controls.js" */

export function importPanel() {
  const status = h("div", { role: "status" });
  const importFile = async (/** @type {Blob} */ upload, /** @type {string} */ name) =>
    fill(status, describeImport(await runTask("import", { name }, { status, upload })));

  async function importBrowserHistory() {
    const history = { permissions: /** @type {["history"]} */ (["history"]) };
    // Both at once: a browser prompts only while it is handling the click.
    const [wasHeld, granted] = await Promise.all([
      chrome.permissions.contains(history),
      chrome.permissions.request(history),
    ]);
    if (!granted) return fill(status, t("import_refused"));
    const bar = h("progress", { ariaLabel: t("working") });
    fill(status, bar);
    try {
      const log = await browserHistoryLog((share) => (bar.value = share)).finally(
        () => wasHeld || chrome.permissions.remove(history),
      );
      if (log.size) await importFile(log, t("import_browser"));
      else fill(status, t("import_nothing"));
    } finally {
      bar.remove();
    }
  }

  return card(
    t("import_title"),
    h("p", { className: "muted" }, t("import_about")),
    h(
      "div",
      { className: "row wrap" },
      button(t("import_browser"), importBrowserHistory, { className: "primary" }),
      fileButton(t("import_file"), (file) => importFile(file, file.name)),
    ),
    h("p", { className: "muted small" }, t("import_takeout")),
    status,
  );
}

/** @param {Imported} imported */
export function describeImport({ added, already_held, left_out }) {
  return [
    plural("import_added", added),
    already_held ? t("import_held", already_held) : "",
    left_out ? t("import_leftOut", left_out) : "",
  ].join(" ");
}

/**
 * @param {string} label
 * @param {(file: File) => unknown} use
 */
export function fileButton(label, use) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = act(() => {
    const [file] = input.files ?? [];
    input.value = "";
    return file && use(file);
  });
  return h(
    "span",
    {},
    button(label, () => input.click()),
    input,
  );
}
