// The dashboard's frame. The address's fragment names the section on show.

import { askBackground } from "../shared/messages.js";
import { brand, button, fill, h, startPage, t } from "../shared/ui.js";

/**
 * Each loads, when first shown, a function that fills an element. Its title is the message NAME_title.
 * @type {Record<string, () => Promise<(element: HTMLElement) => unknown>>}
 */
const SECTIONS = {
  history: async () => (await import("./history.js")).mountHistory,
  interests: async () => (await import("./interests.js")).mountInterests,
  rules: async () => (await import("./rules.js")).mountRules,
  helping: async () => (await import("./helping.js")).mountHelping,
  federation: async () => (await import("./federation.js")).mountFederation,
  decoys: async () => (await import("../shared/decoy-panel.js")).mountDecoys,
  data: async () => (await import("./data.js")).mountData,
  settings: async () => (await import("./settings.js")).mountSettings,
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
    const [{ problem, hello }, mount] = await Promise.all([
      askBackground("host.status", {}),
      SECTIONS[name](),
    ]);
    if (!hello) throw new Error(problem);
    content.before(...hello.notices.map((notice) => h("p", { className: "problem" }, notice)));
    await mount(content);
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
