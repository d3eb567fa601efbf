// What the user does on the page. Events that a script made up never count.

const CONTEXT_MENU_MS = 20_000;

/**
 * Whether following this link opens the result, rather than one of the engine's menus or searches.
 * @param {HTMLAnchorElement} link
 * @param {HTMLAnchorElement} titleLink
 */
function leadsToResult(link, titleLink) {
  return (
    link.host === titleLink.host &&
    (link.host !== location.host || link.pathname === titleLink.pathname)
  );
}

/**
 * The mark is a pseudo-element in the result's margin, so only the position tells it was clicked.
 * @param {MouseEvent} event
 */
function isOnMark({ target, clientX, clientY }) {
  if (!(target instanceof Element) || !target.hasAttribute("data-fedps-moved")) return false;
  const { left, top } = target.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(target);
  const [x, y] = [clientX - left - parseFloat(paddingLeft), clientY - top - parseFloat(paddingTop)];
  return x < 0 && x >= -24 && y >= 0 && y <= 24;
}

/**
 * @param {ResultPage} page
 * @returns {() => void} To call when this tab has opened another.
 */
function watchInput(page) {
  /** @type {{index: number, at: number} | null} */
  let menu = null;

  /** @param {Event} event */
  const resultOpenedBy = ({ target }) => {
    if (!(target instanceof Element)) return undefined;
    const entry = page.placed.find(({ nodes }) => nodes.some((node) => node.contains(target)));
    const link = target.closest("a");
    return entry && link && leadsToResult(link, entry.link) ? entry.index : undefined;
  };
  /** @param {Event} event */
  const recordOpen = (event) => {
    const index = resultOpenedBy(event);
    if (index !== undefined) page.click(index);
  };
  /**
   * Listens ahead of the page's own handlers, which may stop the event.
   * @template {keyof WindowEventMap} T
   * @param {T} type
   * @param {(event: WindowEventMap[T]) => unknown} listener
   */
  const on = (type, listener) =>
    addEventListener(type, (event) => event.isTrusted && listener(event), true);

  on("pointerdown", () => {
    menu = null;
    page.allowRanking();
  });
  on("click", (event) => {
    if (!isOnMark(event)) return recordOpen(event);
    event.stopImmediatePropagation();
    page.setView("engineOrder", true);
  });
  on("auxclick", (event) => event.button === 1 && recordOpen(event));
  on("keydown", (event) => {
    menu = null;
    if (event.key !== "Enter") return;
    page.allowRanking();
    // An engine's own shortcuts may open the focused link without a click.
    recordOpen(event);
  });
  on("contextmenu", (event) => {
    const index = resultOpenedBy(event);
    menu = index === undefined ? null : { index, at: performance.now() };
  });
  addEventListener("keydown", tabInVisualOrder);

  // "Open link in new tab" sends the page no event: all there is to see is a menu, then a tab.
  return () => {
    if (menu && performance.now() - menu.at < CONTEXT_MENU_MS) page.click(menu.index);
    menu = null;
  };
}
