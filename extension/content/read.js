// Reads the organic results of any engine, as its entry in engines.js describes them.

/**
 * @typedef {object} Found
 * @property {HTMLElement[]} nodes All that moves with the result. Most engines use one node.
 * @property {HTMLAnchorElement} link
 * @property {Result} result
 */

const MAX_RESULTS = 500;

/** Sites that engines show by name, with a count of followers or comments for an address. */
const NAMED_SITES = new Map([
  ...[
    "Facebook",
    "Instagram",
    "LinkedIn",
    "Pinterest",
    "Quora",
    "Reddit",
    "Threads",
    "TikTok",
    "YouTube",
  ].map((name) => /** @type {const} */ ([name, `www.${name.toLowerCase()}.com`])),
  ...["GitHub", "Medium", "Stack Overflow", "Twitter", "Vimeo", "X"].map(
    (name) => /** @type {const} */ ([name, `${name.toLowerCase().replace(" ", "")}.com`]),
  ),
]);

/**
 * The organic results, in the document's order.
 * @param {Engine} engine
 * @returns {Found[]}
 */
function readResults(engine) {
  const { exclude } = engine;
  /** @type {{node: HTMLElement, title: Element}[]} */
  const picked = [];
  for (const node of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(engine.result)
  )) {
    const title = node.querySelector(engine.title);
    if (!title || picked.at(-1)?.title === title || !node.closest(engine.list)) continue;
    if (exclude && (node.closest(exclude) || node.querySelector(exclude))) continue;
    // Layouts nest. A result is the outermost match that holds no other result.
    const holdsAnother = [...node.querySelectorAll(engine.result)].some(
      (inner) => (inner.querySelector(engine.title) ?? title) !== title,
    );
    if (!holdsAnother) picked.push({ node, title });
  }
  return picked
    .slice(0, MAX_RESULTS)
    .flatMap(({ node, title }) => readResult(engine, node, title) ?? []);
}

/**
 * @param {Engine} engine
 * @param {HTMLElement} node
 * @param {Element} titleNode
 * @returns {Found | null}
 */
function readResult(engine, node, titleNode) {
  const link = titleNode.closest("a");
  const title =
    (engine.titleAttribute && titleNode.getAttribute(engine.titleAttribute)) || textOf(titleNode);
  if (!link?.protocol.startsWith("http") || !title) return null;
  const nodes = [node];
  for (
    let next = node.nextElementSibling;
    engine.rest && next?.matches(engine.rest);
    next = next.nextElementSibling
  ) {
    nodes.push(/** @type {HTMLElement} */ (next));
  }
  const snippet = textOf(nodes.map((part) => part.querySelector(engine.snippet)).find(Boolean));
  return { nodes, link, result: { url: readDestination(engine, node, link), title, snippet } };
}

/**
 * The host unwraps redirects. Where a link hides its destination, this is what the page shows.
 * @param {Engine} engine
 * @param {HTMLElement} node
 * @param {HTMLAnchorElement} link
 */
function readDestination({ destination, opaque }, node, link) {
  if (destination) {
    const holder = node.hasAttribute(destination)
      ? node
      : node.querySelector(`[${destination}^=http]`);
    const url = holder?.getAttribute(destination);
    if (url?.startsWith("http")) return url;
  }
  if (!opaque?.link.test(link.getAttribute("href") ?? "")) return link.href;

  const shown = textOf(node.querySelector(opaque.address));
  const address = /^(https?:\/\/)?((?:[\p{L}\d-]+\.)+\p{L}{2,})(?:( ›.*)|[/\s]|$)/u.exec(shown);
  if (address) return (address[1] ?? "https://") + address[2] + (address[3] ?? "");
  const name = opaque.siteName ? textOf(node.querySelector(opaque.siteName)).split(" · ")[0] : "";
  const host =
    NAMED_SITES.get(name) ?? (/^([a-z\d-]+\.)+[a-z]{2,}$/i.test(name) && name.toLowerCase());
  return host ? `https://${host}` : "";
}

/**
 * The text that a reader sees, without the cost of a layout.
 * @param {Element | null | undefined} element
 */
function textOf(element) {
  if (element?.querySelector("style, script")) {
    element = /** @type {Element} */ (element.cloneNode(true));
    for (const hidden of element.querySelectorAll("style, script")) hidden.remove();
  }
  return (element?.textContent ?? "").replace(/\s+/g, " ").trim().toWellFormed();
}

/**
 * Whether the browser may still be parsing this element's content.
 * @param {Element} element
 */
function isStillArriving(element) {
  if (document.readyState !== "loading") return false;
  for (
    let /** @type {Node | null} */ node = element;
    node && node !== document.body;
    node = node.parentNode
  ) {
    if (node.nextSibling) return false;
  }
  return true;
}
