// The dashboard's frame. The address's fragment names the section on show.

import { mountDecoys } from "../shared/decoy-panel.js";
import { askBackground } from "../shared/messages.js";
import { brand, button, fill, h, startPage, t } from "../shared/ui.js";
import { mountData } from "./data.js";
import { mountFederation } from "./federation.js";
import { mountHelping } from "./helping.js";
import { mountHistory } from "./history.js";
import { mountInterests } from "./interests.js";
import { mountRules } from "./rules.js";
import { mountSettings } from "./settings.js";

/**
 * Each fills an element. Its title is the message NAME_title.
 * @type {Record<string, (element: HTMLElement) => unknown>}
 */
const SECTIONS = {
  history: mountHistory,
  interests: mountInterests,
  rules: mountRules,
  helping: mountHelping,
  federation: mountFederation,
  decoys: mountDecoys,
  data: mountData,
  settings: mountSettings,
};

const links = Object.keys(SECTIONS).map((name) => h("a", { href: `#${name}` }, t(`${name}_title`)));
const main = h("main", { className: "stack" });

/** @param {Event} [navigation] */
async function showSection(navigation) {
  const name = Object.keys(SECTIONS).find((name) => location.hash === `#${name}`) ?? "history";
  for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const heading = h("h1", { tabIndex: -1 }, t(`${name}_title`));
  const content = h("div", { className: "stack" });
  document.title = `${heading.textContent} · fedps`;
  fill(main, heading, content);
  if (navigation) heading.focus();
  try {
    const { problem, hello } = await askBackground("host.status", {});
    if (!hello) throw new Error(problem);
    content.before(...hello.notices.map((notice) => h("p", { className: "problem" }, notice)));
    await SECTIONS[name](content);
  } catch (error) {
    fill(
      content,
      h("p", { className: "problem", role: "alert" }, /** @type {Error} */ (error).message),
      h("div", {}, button(t("setup_check"), showSection)),
    );
  }
}

document.body.append(
  h(
    "header",
    { className: "stack" },
    h("p", { className: "brand" }, ...brand()),
    h("nav", {}, ...links),
  ),
  main,
);
startPage();
addEventListener("hashchange", showSection);
showSection();
