// Keyboard and screen-reader order for lists reordered by styles, in browsers without reading-flow.

const HAS_READING_FLOW = CSS.supports("reading-flow", "flex-visual");
const FOCUSABLE = "a[href], button, input, select, textarea, summary, iframe, [tabindex]";

/** @type {Element[]} */
let reorderedLists = [];

/** @param {Element} list */
function childrenAsShown(list) {
  const place = (/** @type {Element} */ child) =>
    Number(/** @type {HTMLElement} */ (child).style.getPropertyValue("--fedps-place"));
  return [...list.children].sort((a, b) => place(a) - place(b));
}

function followVisualOrder() {
  if (HAS_READING_FLOW) return;
  const lists = [...document.querySelectorAll("[data-fedps-list]")];
  for (const list of reorderedLists) if (!lists.includes(list)) list.removeAttribute("aria-owns");
  reorderedLists = lists;
  for (const [number, list] of lists.entries()) {
    const ids = childrenAsShown(list).map(
      (child) => (child.id ||= `fedps-${number}-${PageSearch.identity().id}`),
    );
    if (list.getAttribute("aria-owns") !== ids.join(" "))
      list.setAttribute("aria-owns", ids.join(" "));
  }
}

/** @param {ParentNode} root */
function tabStops(root) {
  const all = [...root.querySelectorAll(FOCUSABLE)];
  if (root instanceof Element && root.matches(FOCUSABLE)) all.unshift(root);
  return /** @type {HTMLElement[]} */ (all).filter(
    (element) =>
      element === document.activeElement ||
      (element.tabIndex >= 0 &&
        !element.matches(":disabled") &&
        element.checkVisibility({ visibilityProperty: true })),
  );
}

/**
 * Steps in only where the browser's next stop is not the next one on screen.
 * @param {KeyboardEvent} event
 */
function tabInVisualOrder(event) {
  if (event.key !== "Tab" || event.defaultPrevented || !reorderedLists.length) return;
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const inDocument = tabStops(document);
  const onScreen = [...inDocument];
  for (const list of reorderedLists) {
    const stops = childrenAsShown(list).flatMap(tabStops);
    const start = inDocument.findIndex((stop) => stop !== list && list.contains(stop));
    if (start >= 0) onScreen.splice(start, stops.length, ...stops);
  }
  const nextIn = (/** @type {Element[]} */ stops) =>
    stops[stops.findIndex((stop) => stop === document.activeElement) + (event.shiftKey ? -1 : 1)];
  const next = /** @type {HTMLElement | undefined} */ (nextIn(onScreen));
  if (!next || next === nextIn(inDocument)) return;
  event.preventDefault();
  next.focus();
}
