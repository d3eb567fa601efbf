// What the profile has learned, in words.

import { runTask } from "../shared/jobs.js";
import { button, card, fill, h, host, plural, say, t } from "../shared/ui.js";

/** @import {Interest} from "../shared/controls.js" */

/** @param {HTMLElement} element */
export async function mountInterests(element) {
  const status = h("div", { role: "status" });
  const lists = h("div", { className: "stack", tabIndex: -1 });

  /**
   * @param {"remove_interest" | "restore_interest"} task
   * @param {string[]} words
   */
  async function change(task, words) {
    await runTask(task, { words }, { status });
    await show();
    lists.focus({ preventScroll: true });
    say(t(`interests_${task}`, words.join(" · ")));
  }

  async function show() {
    const { learned, removed } = await host("profile.interests", {});
    const tiles = learned.map((interest) =>
      tile(interest, learned[0].searches, () => change("remove_interest", interest.words)),
    );
    const rows = removed.map((words) =>
      h(
        "li",
        { className: "row" },
        h("span", { className: "grow" }, words.join(" · ")),
        button(t("interests_restore"), () => change("restore_interest", words)),
      ),
    );
    fill(
      lists,
      tiles.length
        ? h("ul", { className: "tiles" }, ...tiles)
        : h("p", { className: "empty" }, t("interests_empty")),
      rows.length > 0 && card(t("interests_removed"), h("ul", { className: "list" }, ...rows)),
    );
  }

  fill(element, h("p", { className: "muted" }, t("interests_about")), status, lists);
  await show();
}

/**
 * @param {Interest} interest
 * @param {number} most The searches of the largest interest.
 * @param {() => unknown} remove
 */
function tile({ words: [name, ...others], searches, examples }, most, remove) {
  const bar = h("span", { className: "bar" });
  bar.style.setProperty("--share", `${(100 * searches) / most}%`);
  return h(
    "li",
    { className: "card" },
    h(
      "div",
      { className: "row" },
      h("h2", { className: "grow clip" }, name),
      h("span", { className: "muted small" }, plural("interests_searches", searches)),
      button("✕", remove, {
        className: "quiet",
        title: t("remove"),
        ariaLabel: t("remove_this", name),
      }),
    ),
    bar,
    others.length > 0 && h("p", {}, others.join(" · ")),
    h("div", {}, ...examples.map((query) => h("q", { className: "clip muted small" }, query))),
  );
}
