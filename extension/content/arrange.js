// Makes the page show a search's order. A pass compares and corrects, so it can be repeated.

/** Attributes and styles that we have put on the page's elements, so that they can come off. */
class Decorations {
  /** @type {Map<HTMLElement, Record<string, string>>} */
  #applied = new Map();

  /** @param {Map<HTMLElement, Record<string, string>>} wanted Names starting "--" are styles. */
  replace(wanted) {
    for (const [element, names] of this.#applied) {
      for (const name of Object.keys(names).filter(
        (old) => wanted.get(element)?.[old] === undefined,
      )) {
        if (name.startsWith("--")) element.style.removeProperty(name);
        else element.removeAttribute(name);
      }
    }
    for (const [element, names] of wanted) {
      for (const [name, value] of Object.entries(names)) {
        if (name.startsWith("--")) element.style.setProperty(name, value);
        else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
      }
    }
    this.#applied = wanted;
  }

  elements() {
    return [...this.#applied.keys()];
  }
}

const decorations = new Decorations();
const held = new Decorations();

/**
 * Splits results into groups whose members can safely trade places.
 * @param {Engine} engine
 * @param {Found[]} found
 */
function movableGroups(engine, found) {
  // Styles reorder siblings only. A node must not vanish into a collapsed section.
  const groups = Map.groupBy(found, ({ nodes: [node] }) =>
    engine.moves === "styles"
      ? node.parentElement
      : Boolean(node.closest("[hidden], [style*='display:none'], [style*='display: none']")),
  );
  return [...groups.values()];
}

/**
 * Hides results that are about to move, and whatever their moving would shift. What lies above
 * them may be on screen already, and is left alone.
 * @param {Engine} engine
 * @param {Found[]} unseen
 * @param {Found[]} seen
 */
function hold(engine, unseen, seen = []) {
  /** @type {Map<HTMLElement, Record<string, string>>} */
  const hidden = new Map();
  const holdsSeen = (/** @type {Element} */ element) =>
    seen.some(({ nodes }) => element.contains(nodes[0]));
  for (const { nodes } of unseen) {
    const list = nodes[0].closest(engine.list);
    let /** @type {HTMLElement | null} */ element = nodes[0];
    while (element && !hidden.has(element) && !holdsSeen(element)) {
      hidden.set(element, { "data-fedps-held": "" });
      while (
        !element.nextElementSibling &&
        element.parentElement &&
        element.parentElement !== list
      ) {
        element = element.parentElement;
      }
      element = /** @type {HTMLElement | null} */ (element.nextElementSibling);
    }
  }
  held.replace(hidden);
}

function release() {
  held.replace(new Map());
}

/**
 * @param {Engine} engine
 * @param {PageSearch} search
 * @param {Placed[]} placed In the document's order.
 */
function arrange(engine, search, placed) {
  const byIndex = new Map(placed.map((entry) => [entry.index, entry]));
  const places = [...byIndex.keys()];
  const wanted = search.fill(places).map((index) => /** @type {Placed} */ (byIndex.get(index)));
  const engineOrder = search.fill(places, true);

  /** @type {Map<HTMLElement, Record<string, string>>} */
  const changes = new Map();
  /** @type {(element: HTMLElement, names: Record<string, string>) => void} */
  const decorate = (element, names) => {
    changes.set(element, { ...changes.get(element), ...names });
  };

  const visible = (/** @type {number} */ index) => !search.hidden().includes(index);
  const [before, after] = [
    engineOrder.filter(visible),
    wanted.map(({ index }) => index).filter(visible),
  ];
  for (const { index, nodes } of wanted) {
    const rise = before.indexOf(index) - after.indexOf(index);
    // A mark on a table row would take up a column.
    const marked = nodes[0] instanceof HTMLTableRowElement ? nodes[0].cells[0] : nodes[0];
    if (rise) decorate(marked, { "data-fedps-moved": rise > 0 ? "up" : "down" });
    if (!search.shown.blocked.includes(index)) continue;
    for (const node of nodes)
      decorate(node, { "data-fedps-blocked": visible(index) ? "shown" : "hidden" });
  }

  const moves = placed.flatMap((from, place) =>
    from === wanted[place] ? [] : [{ from, to: wanted[place] }],
  );
  if (engine.moves === "nodes") moveNodes(moves);
  else moveByStyles(moves, decorate);
  decorations.replace(changes);
  followVisualOrder();
}

/** @param {{from: Found, to: Found}[]} moves Each puts `to` where `from` is. */
function moveNodes(moves) {
  const focused = document.activeElement;
  const markers = moves.map(({ from }) => {
    const marker = new Comment();
    from.nodes[0].before(marker);
    return marker;
  });
  for (const [place, { to }] of moves.entries()) markers[place].replaceWith(...to.nodes);
  if (focused instanceof HTMLElement && focused !== document.activeElement)
    focused.focus({ preventScroll: true });
}

/**
 * Leaves every node where the page's framework put it.
 * @param {{from: Found, to: Found}[]} moves
 * @param {(element: HTMLElement, names: Record<string, string>) => void} decorate
 */
function moveByStyles(moves, decorate) {
  for (const [parent, within] of Map.groupBy(moves, ({ from }) => from.nodes[0].parentElement)) {
    if (!parent) continue;
    const children = /** @type {HTMLElement[]} */ ([...parent.children]);
    const places = new Map(
      within.map(({ from, to }) => [to.nodes[0], children.indexOf(from.nodes[0])]),
    );
    decorate(parent, { "data-fedps-list": "" });
    for (const [place, child] of children.entries()) {
      decorate(child, { "--fedps-place": String(places.get(child) ?? place) });
    }
  }
}

function clearArrangement() {
  decorations.replace(new Map());
  followVisualOrder();
}
