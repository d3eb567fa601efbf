// Import, export, backup and restore.

import { describeImport, fileButton, importPanel } from "../shared/import-panel.js";
import { runTask } from "../shared/jobs.js";
import { button, card, fill, h, plural, t } from "../shared/ui.js";

/** @param {HTMLElement} element */
export function mountData(element) {
  const status = h("div", { role: "status" });

  /**
   * @param {"backup" | "export"} task
   * @param {string} ending
   */
  async function save(task, ending) {
    const saveAs = `fedps-${task}-${new Date().toISOString().slice(0, 10)}.${ending}`;
    fill(status, plural("data_saved", (await runTask(task, {}, { status, saveAs })).searches));
  }

  /** @param {File} upload */
  async function restore(upload) {
    const restored = await runTask("restore", { name: upload.name }, { status, upload });
    fill(status, describeImport(restored), " ", plural("rules_imported", restored.rules));
  }

  fill(
    element,
    importPanel(),
    card(
      t("data_backupTitle"),
      h("p", { className: "muted" }, t("data_about")),
      h(
        "div",
        { className: "row wrap" },
        button(t("data_backup"), () => save("backup", "zip")),
        fileButton(t("data_restore"), restore),
        button(t("data_export"), () => save("export", "jsonl")),
      ),
      status,
    ),
  );
}
