// Site rules, and lists of them.

import { ACTIONS, actionSelect, chosenAction, ruleName } from "../shared/choices.js";
import { fileButton } from "../shared/import-panel.js";
import { runTask } from "../shared/jobs.js";
import { act, button, card, confirmDialog, fill, h, host, plural, t } from "../shared/ui.js";

/** @import {Rule} from "../shared/controls.js" */

/** @param {HTMLElement} element */
export async function mountRules(element) {
  const filter = h("input", {
    type: "search",
    maxLength: 1000,
    placeholder: t("rules_filter"),
    ariaLabel: t("rules_filter"),
  });
  const count = h("h2", { className: "grow" });
  const list = h("ul", { className: "list", id: "rules" });
  const more = button(t("more"), () => load(list.childElementCount), { hidden: true });
  let latestLoad = 0;

  async function load(offset = 0) {
    const thisLoad = ++latestLoad;
    const { rules, total } = await host("rules.list", { text: filter.value, offset });
    if (thisLoad !== latestLoad) return;
    if (!offset) fill(list);
    list.append(...rules.map((rule) => ruleRow(rule, () => load().then(() => filter.focus()))));
    count.textContent = plural("rules_count", total);
    more.hidden = list.childElementCount >= total;
  }

  filter.oninput = act(() => load());
  const heading = h("div", { className: "row" }, count, filter);
  await load();
  fill(
    element,
    h("p", { className: "muted" }, t("rules_about")),
    addForm(load),
    h("section", { className: "card" }, heading, list, more),
    listsCard(load),
  );
}

/** @param {() => unknown} changed */
function addForm(changed) {
  const site = h("input", {
    className: "grow",
    required: true,
    placeholder: t("rules_example"),
    ariaLabel: t("rules_site"),
  });
  const select = actionSelect(t("rules_action"), "block", ACTIONS);
  const onsubmit = act(async () => {
    const [typed, action] = [site.value.trim(), chosenAction(select)];
    // People paste a page's address and mean its site.
    if (typed.includes("*")) await host("rules.set", { pattern: typed, action });
    else await host("rules.set_site", { url: typed, action });
    site.value = "";
    await changed();
  });
  const add = h("button", { className: "primary" }, t("rules_add"));
  return h("form", { className: "row", onsubmit }, site, select, add);
}

/**
 * @param {Rule} rule
 * @param {() => unknown} removed
 */
function ruleRow(rule, removed) {
  const [name, { pattern }] = [ruleName(rule), rule];
  const select = actionSelect(t("popup_ruleFor", name), rule.action, ACTIONS);
  select.onchange = act(() => host("rules.set", { pattern, action: chosenAction(select) }));
  return h(
    "li",
    { className: "row" },
    h("span", { className: "grow clip", title: pattern }, name),
    select,
    button("✕", () => host("rules.set", { pattern, action: null }).then(removed), {
      className: "quiet",
      title: t("remove"),
      ariaLabel: t("remove_this", name),
    }),
  );
}

/** @param {() => unknown} changed */
function listsCard(changed) {
  const status = h("div", { role: "status" });

  /** @param {File} upload */
  async function importList(upload) {
    const imported = await runTask("import_rules", { name: upload.name }, { status, upload });
    const { added, unsupported, more } = imported;
    const lines = unsupported.map(({ line, text, reason }) =>
      h(
        "li",
        {},
        t("rules_line", line),
        " ",
        h("code", {}, text),
        h("p", { className: "muted" }, reason),
      ),
    );
    fill(
      status,
      h("p", {}, plural("rules_imported", added)),
      lines.length > 0 && h("p", {}, plural("rules_unsupported", lines.length + more)),
      lines.length > 0 && h("ul", { className: "list small" }, ...lines),
      more > 0 && h("p", { className: "muted" }, t("rules_moreLines", more)),
    );
    await changed();
  }

  async function clear() {
    if (!(await confirmDialog(t("rules_clearQuestion"), t("remove")))) return;
    await host("rules.clear", {});
    await changed();
  }

  const exportList = () => runTask("export_rules", {}, { status, saveAs: "fedps-rules.txt" });
  return card(
    t("rules_lists"),
    h("p", { className: "muted" }, t("rules_listsAbout")),
    h(
      "div",
      { className: "row wrap" },
      fileButton(t("rules_import"), importList),
      button(t("rules_export"), exportList),
      button(t("rules_clear"), clear, { className: "danger" }),
    ),
    status,
  );
}
