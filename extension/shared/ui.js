// What the extension's own pages are built with. Strings only ever become text nodes.

import { askBackground } from "./messages.js";

/** @import {HostMessages} from "./messages.js" */

/** @typedef {Node | string | false | null | undefined} Child */

const TOAST_MS = 5000;

/**
 * @param {string} key
 * @param {...(string | number)} values
 */
export function t(key, ...values) {
  const texts = values.map((value) =>
    typeof value === "number" ? value.toLocaleString(locale) : value,
  );
  return chrome.i18n.getMessage(key, texts);
}

const language = chrome.i18n.getMessage("language");
/** Dates and numbers follow the user's region, if it speaks the language of the messages. */
const locale = navigator.language.startsWith(language.slice(0, 2)) ? navigator.language : language;

/**
 * A message about `count` things, which has a twin for one of them.
 * @param {string} key
 * @param {number} count
 */
export function plural(key, count) {
  return t(count === 1 ? `${key}_one` : key, count);
}

/** @param {number | string} time */
export function formatDate(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(locale, { day: "numeric", month: "long", year });
}

/** @param {number | string} time */
export function formatTime(time) {
  return new Date(time).toLocaleTimeString(locale, { timeStyle: "short" });
}

/** @param {number | string} time */
export function formatDateTime(time) {
  return new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string[]} words */
export function formatList(words) {
  return new Intl.ListFormat(locale).format(words);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[T], "style">>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Asks the native host, through the background.
 * @template {keyof HostMessages} T
 * @param {T} type
 * @param {HostMessages[T]["request"]} request
 * @returns {Promise<HostMessages[T]["reply"]>}
 */
export function host(type, request) {
  return askBackground("host.ask", { type, request });
}

/** Sets the page's language, and gives it a place for `say`. */
export function startPage() {
  document.documentElement.lang = language;
  document.body.append(h("div", { id: "toast", role: "status" }));
}

/**
 * Shows a passing message. A problem stays until the next action.
 * @param {string} message
 * @param {{problem?: boolean}} [options]
 */
export function say(message, { problem = false } = {}) {
  const line = h("p", { className: problem ? "problem" : "" }, message);
  document.getElementById("toast")?.replaceChildren(line);
  if (!problem) setTimeout(() => line.remove(), TOAST_MS);
}

/**
 * Makes an event handler that shows its failure, and that keeps a form on the page.
 * @param {(event: Event) => unknown} action
 */
export function act(action) {
  return async (event = new Event("call")) => {
    if (event.type === "submit") event.preventDefault();
    document.querySelector("#toast .problem")?.remove();
    try {
      await action(event);
    } catch (error) {
      say(/** @type {Error} */ (error).message, { problem: true });
    }
  };
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Partial<Omit<HTMLButtonElement, "style">>} [properties]
 */
export function button(label, action, properties = {}) {
  return h("button", { type: "button", onclick: act(action), ...properties }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { className: "field grow" }, label, control);
}

/**
 * A label and hint, with a control at the far end.
 * @param {string} label
 * @param {string} hint
 * @param {HTMLElement} control
 */
export function settingRow(label, hint, control) {
  const words = h("span", { className: "grow" }, label);
  if (hint) words.append(h("br"), h("span", { className: "muted small" }, hint));
  return h(control.matches("button") ? "div" : "label", { className: "row" }, words, control);
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change If it fails, the switch goes back.
 */
export function switchRow(label, hint, checked, change) {
  const input = h("input", { type: "checkbox", role: "switch", className: "switch", checked });
  input.onchange = act(async () => {
    try {
      await change(input.checked);
    } catch (error) {
      input.checked = !input.checked;
      throw error;
    }
  });
  return settingRow(label, hint, input);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return h("section", { className: "card" }, h("h2", {}, title), ...children);
}

export function brand() {
  return [h("img", { src: "../icons/48.png", alt: "", width: 24, height: 24 }), "fedps"];
}

/**
 * Asks before something that cannot be undone. Resolves to whether the user went ahead.
 * @param {string} title
 * @param {string} verb
 * @param {...Child} body
 * @returns {Promise<boolean>}
 */
export function confirmDialog(title, verb, ...body) {
  const buttons = h(
    "div",
    { className: "row end" },
    button(t("cancel"), () => dialog.close()),
    h("button", { className: "primary danger", value: "yes" }, verb),
  );
  const form = h("form", { method: "dialog", className: "stack" }, h("h2", {}, title));
  form.append(...body.flatMap((child) => child || []), buttons);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
