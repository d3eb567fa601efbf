// The small bar that says what fedps did to the page, and undoes it.

const NOTICE_STYLE = `position: fixed; inset: auto 16px 16px auto; z-index: 2147483647; display: flex;
  gap: 12px; align-items: baseline; padding: 6px 14px; border: 1px solid #8886; border-radius: 18px;
  background: light-dark(#fff, #24272b); color: light-dark(#333, #e3e3e3); color-scheme: light dark;
  font: 13px/20px system-ui, sans-serif; box-shadow: 0 1px 4px #0002`;
const BUTTON_STYLE = `padding: 2px 0; border: 0; background: none; font: inherit; cursor: pointer;
  color: light-dark(#0b6b5d, #7fd8c8); text-decoration: underline`;

class Notice {
  #host = document.createElement("fedps-notice");
  #order = document.createElement("button");
  #count = document.createElement("span");
  #blocked = document.createElement("button");

  /**
   * @param {() => void} toggleOrder
   * @param {() => void} toggleBlocked
   */
  constructor(toggleOrder, toggleBlocked) {
    const bar = document.createElement("aside");
    bar.style.cssText = NOTICE_STYLE;
    bar.ariaLabel = "fedps";
    this.#order.style.cssText = this.#blocked.style.cssText = BUTTON_STYLE;
    this.#order.addEventListener("click", (event) => event.isTrusted && toggleOrder());
    this.#blocked.addEventListener("click", (event) => event.isTrusted && toggleBlocked());
    const name = document.createElement("b");
    name.textContent = "fedps";
    bar.append(name, this.#order, this.#count, this.#blocked);
    this.#host.attachShadow({ mode: "open" }).append(bar);
  }

  /**
   * @param {Engine} engine
   * @param {PageSearch} search
   */
  show(engine, search) {
    const { blocked, engineOrder, showBlocked } = search.shown;
    const text = chrome.i18n.getMessage;
    this.#order.hidden = !search.isPersonalized();
    this.#order.textContent = engineOrder
      ? text("page_personalOrder")
      : text("page_engineOrder", engine.name);
    this.#count.hidden = this.#blocked.hidden = !blocked.length;
    this.#count.textContent = text("page_blocked", String(blocked.length));
    this.#blocked.textContent = text(showBlocked ? "page_hideBlocked" : "page_showBlocked");
    // Outside the body, where no framework looks.
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
  }

  hide() {
    this.#host.remove();
  }
}
