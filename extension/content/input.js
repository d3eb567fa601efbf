// What the user does on the page. Events that a script made up never count.

const CONTEXT_MENU_MS = 10_000;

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
 */
function watchInput(page) {
  /** @type {{url?: string, opens?: number, at: number} | null} */
  let menu = null;

  /** @param {Event} event */
  const resultAt = ({ target }) =>
    page.placed.find(
      ({ nodes }) => target instanceof Node && nodes.some((node) => node.contains(target)),
    );
  /** @param {Event} event */
  const resultOpenedBy = (event) => {
    const entry = resultAt(event);
    const link = event.target instanceof Element && event.target.closest("a");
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
    page.noteInput();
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
    page.noteInput();
    // An engine's own shortcuts may open the focused link without a click.
    recordOpen(event);
  });
  on("contextmenu", (event) => {
    menu = {
      url: resultAt(event)?.result.url,
      opens: resultOpenedBy(event),
      at: performance.now(),
    };
  });
  addEventListener("keydown", tabInVisualOrder);

  return {
    /** "Open link in new tab" sends the page no event: all there is to see is a menu, then a tab. */
    tabOpened() {
      if (menu?.opens !== undefined && performance.now() - menu.at < CONTEXT_MENU_MS)
        page.click(menu.opens);
      menu = null;
    },
    menuResult: () => menu?.url ?? null,
  };
}
