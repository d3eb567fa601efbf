// Follows one document as its results arrive, change and are replaced: hold, rank, show, record.

/** @typedef {import("../shared/messages.js").BackgroundMessages} BackgroundMessages */

const RANK_DEADLINE_MS = 150;
/** A half-parsed list is held for the rest of it while more keeps coming, up to a limit. */
const STREAM_STALL_MS = 100;
const STREAM_WAIT_MS = 500;
/** Long enough for tasks that are already queued to run first. */
const TURN_MS = 5;
/** How long an in-page search may take to put its query in the address. */
const ADDRESS_LAG_MS = 500;
const UNREADABLE_AFTER_MS = 2000;
/** A page could probe the history with made-up lists, so past these few it needs the user's input. */
const RANKINGS_PER_PAGE = 12;
const RANKINGS_PER_INPUT = 2;

/**
 * Null if the background failed or is gone, as it is after an upgrade: the page must go on.
 * @template {keyof BackgroundMessages} T
 * @param {T} type
 * @param {BackgroundMessages[T]["request"]} request
 * @returns {Promise<BackgroundMessages[T]["reply"] | null>}
 */
async function askBackground(type, request) {
  try {
    return (await chrome.runtime.sendMessage({ type, request })).ok ?? null;
  } catch {
    return null;
  }
}

/**
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | null>}
 */
function withinDeadline(answer) {
  // The second timer lets in an answer that only waited behind the page's own long script.
  return Promise.race([
    answer,
    new Promise((resolve) =>
      setTimeout(() => setTimeout(resolve, TURN_MS, null), RANK_DEADLINE_MS),
    ),
  ]);
}

/**
 * For work that must not delay the results. A hidden tab paints nothing, so it waits only so long.
 * @param {() => void} action
 */
function afterPaint(action) {
  const timer = setTimeout(() => {
    cancelAnimationFrame(frame);
    action();
  }, 100);
  const frame = requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(action);
  });
}

class ResultPage {
  /** @type {Placed[]} The current search's results that are on the page. */
  placed = [];
  #engine;
  /** @type {PageSearch | null} */
  #search = null;
  /** @type {ShownSearch[]} Searches that Back can return to, latest last. */
  #earlier = [];
  /** @type {Promise<void> | null} Until the background has said what this tab showed before. */
  #opening = null;
  #active = true;
  #returning;
  /** @type {number | null} While an answer is awaited, results from this index on are hidden. */
  #heldFrom = null;
  /** The results were replaced but the query is the previous one, so it may be about to change. */
  #queryInDoubt = false;
  #rankingsLeft = RANKINGS_PER_PAGE;
  /** @type {number | undefined} */
  #streamWaitEnds;
  #stallTimer = 0;
  #unreadableTimer = 0;
  /** @type {{kind: "search" | "unreadable", id: string} | null} */
  #reported = null;
  #observer = new MutationObserver(() => this.update());
  /** @type {Notice | undefined} */
  #notice;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    this.#returning = ["back_forward", "reload"].includes(load?.type);
  }

  start() {
    this.#opening = askBackground("page.open", { engine: this.#engine.id }).then((reply) => {
      this.#opening = null;
      this.#earlier.unshift(...(reply?.earlier ?? []));
      this.#active = reply?.active ?? true;
    });
    this.#observer.observe(document, { childList: true, characterData: true, subtree: true });
    document.addEventListener("readystatechange", () => this.update());
    globalThis.navigation?.addEventListener("currententrychange", () =>
      setTimeout(() => this.update()),
    );
    addEventListener("popstate", () => {
      this.#returning = true;
      this.update();
    });
    // No unload handler: it would keep the page out of the back/forward cache.
    addEventListener("pagehide", () => this.#withdrawReport());
    addEventListener("pageshow", () => this.update());
    this.update();
  }

  /** One pass over whatever the page holds now. */
  update() {
    if (this.#heldFrom !== null) return this.#holdUnseen(this.#heldFrom);
    const query = this.#active ? readQuery(this.#engine) : "";
    const found = query ? readResults(this.#engine) : [];
    if (found.length) this.#follow(query, found);
    else this.#showNothing(query);
    // Our own changes need no second pass.
    this.#observer.takeRecords();
  }

  /** @param {number} index */
  click(index) {
    if (!this.#search) return;
    const query = readQuery(this.#engine);
    if (query && query !== this.#search.shown.search.query) {
      // A new query that brought the very same results.
      const shown = structuredClone(this.#search.shown);
      Object.assign(shown.search, PageSearch.identity(), { query, clicks: [] });
      this.#adopt(new PageSearch(shown));
    }
    const { clicks } = this.#search.shown.search;
    if (clicks.includes(index)) return;
    clicks.push(index);
    this.#record();
  }

  /**
   * @param {"engineOrder" | "showBlocked"} view
   * @param {boolean} [on]
   */
  async setView(view, on) {
    if (!this.#search) return;
    this.#search.shown[view] = on ?? !this.#search.shown[view];
    this.update();
    await this.#record();
  }

  /** The user has changed a setting or a rule, and expects the page to follow. */
  async rerank() {
    const search = this.#search;
    const ranking = search && (await askBackground("page.rank", { search: search.shown.search }));
    if (!search || !ranking) return;
    search.rank(ranking, 0);
    this.update();
    await this.#record(search);
  }

  /** The user has done something that may start a search. */
  noteInput() {
    if (this.placed.length) this.#returning = false;
    this.#rankingsLeft = Math.max(this.#rankingsLeft, RANKINGS_PER_INPUT);
  }

  /**
   * @param {string} query
   * @param {Found[]} found
   */
  #follow(query, found) {
    clearTimeout(this.#unreadableTimer);
    this.#unreadableTimer = 0;
    const search = this.#search;
    const placed = search?.recognize(found) ?? [];
    const fresh = search ? found.filter((_, place) => placed[place].index < 0) : found;
    const known = found.length - fresh.length;
    const sameQuery = query === search?.shown.search.query;
    const wasRebuilt = !this.placed.some(({ nodes }) => nodes[0].isConnected);

    if (search && !fresh.length && (sameQuery || !wasRebuilt)) {
      // Under a new query these are the old results, still showing while the new ones load.
      if (this.#queryInDoubt) search.shown.search.query = query;
      this.#show(search, placed);
    } else if (
      search &&
      sameQuery &&
      known * 2 >= Math.min(found.length, search.shown.search.results.length)
    ) {
      this.#show(search, placed);
      this.#admit(search, fresh);
    } else {
      this.#replace(query, found);
    }
  }

  /**
   * These results are another search's: one that the user is returning to, or a new one.
   * @param {string} query
   * @param {Found[]} found
   */
  #replace(query, found) {
    if (this.#isListIncomplete(found)) return hold(this.#engine, found);
    if (this.#returning && this.#opening) {
      return this.#waitFor(this.#opening, 0, () => (this.#opening = null));
    }
    const firstRank = readFirstRank(this.#engine, found.length);
    const isThisOne = (/** @type {ShownSearch} */ shown) =>
      shown.search.query === query &&
      shown.search.first_rank === firstRank &&
      new PageSearch(shown).recognize(found).filter(({ index }) => index >= 0).length * 2 >
        found.length;
    const earlier = this.#returning ? this.#earlier.findLast(isThisOne) : undefined;
    const previous = this.#search?.shown.search;
    this.#queryInDoubt = !earlier && query === previous?.query && firstRank === previous.first_rank;
    this.#returning = false;
    clearArrangement();
    this.placed = [];
    const search = this.#adopt(
      earlier ? new PageSearch(earlier) : PageSearch.begin(this.#engine.id, query, firstRank),
    );
    if (earlier) this.#follow(query, found);
    else this.#admit(search, found);
  }

  /** @param {PageSearch} search */
  #adopt(search) {
    this.#earlier = [
      ...this.#earlier.filter((shown) => shown !== search.shown).slice(-20),
      search.shown,
    ];
    return (this.#search = search);
  }

  /** @param {Found[]} found */
  #isListIncomplete(found) {
    const list = found[found.length - 1].nodes[0].closest(this.#engine.list);
    if (!list || !isStillArriving(list)) return false;
    this.#streamWaitEnds ??= performance.now() + STREAM_WAIT_MS;
    clearTimeout(this.#stallTimer);
    this.#stallTimer = window.setTimeout(() => {
      // The parser may only have been waiting behind a long layout: give it one more turn.
      this.#stallTimer = window.setTimeout(() => {
        this.#streamWaitEnds = 0;
        this.update();
      }, TURN_MS);
    }, STREAM_STALL_MS);
    return performance.now() < this.#streamWaitEnds;
  }

  /**
   * Ranks results that the user has not seen yet, while they are held.
   * @param {PageSearch} search
   * @param {Found[]} arrived
   */
  #admit(search, arrived) {
    const { results } = search.shown.search;
    const fresh = arrived
      .filter(({ nodes }) => !isStillArriving(nodes[nodes.length - 1]))
      .slice(0, MAX_RESULTS - results.length);
    if (!fresh.length) return release();
    const start = results.length;
    search.append(movableGroups(this.#engine, fresh), fresh);
    // Past the limit, results keep the engine's order and are recorded only with a click.
    if (this.#rankingsLeft <= 0)
      return this.#show(search, search.recognize(readResults(this.#engine)));
    this.#rankingsLeft--;
    this.#waitFor(askBackground("page.rank", { search: search.shown.search }), start, (ranking) => {
      if (ranking) search.rank(ranking, start);
      if (this.#queryInDoubt) setTimeout(() => this.#record(search), ADDRESS_LAG_MS);
      else afterPaint(() => this.#record(search));
    });
  }

  /**
   * @template T
   * @param {Promise<T>} answer
   * @param {number} heldFrom
   * @param {(answer: T | null) => void} use
   */
  async #waitFor(answer, heldFrom, use) {
    this.#heldFrom = heldFrom;
    this.#holdUnseen(heldFrom);
    const value = await withinDeadline(answer);
    this.#heldFrom = null;
    release();
    use(value);
    this.update();
  }

  /**
   * Repeated at each change, since the page may rebuild what is held.
   * @param {number} start
   */
  #holdUnseen(start) {
    const found = readResults(this.#engine);
    if (!start || !this.#search) return hold(this.#engine, found);
    const { seen = [], unseen = [] } = Object.groupBy(this.#search.recognize(found), ({ index }) =>
      index >= 0 && index < start ? "seen" : "unseen",
    );
    hold(this.#engine, unseen, seen);
  }

  /**
   * @param {PageSearch} search
   * @param {Placed[]} placed
   */
  #show(search, placed) {
    this.placed = placed.filter(({ index }) => index >= 0);
    arrange(this.#engine, search, this.placed);
    // A framework may rewrite the attributes of a node that it keeps.
    for (const element of decorations.elements())
      this.#observer.observe(element, { attributes: true });
    release();
    afterPaint(() => this.#describe());
  }

  /** Tells the user, and the toolbar's popup, what has been done to the page. */
  #describe() {
    const search = this.#search;
    if (!search || !this.placed.length) return;
    if (search.isPersonalized() || search.shown.blocked.length) {
      this.#notice ??= new Notice(
        () => this.setView("engineOrder"),
        () => this.setView("showBlocked"),
      );
      this.#notice.show(this.#engine, search);
    } else {
      this.#notice?.hide();
    }
    this.#report("search", search.shown.search.id);
  }

  /** @param {string} query */
  #showNothing(query) {
    this.placed = [];
    release();
    clearArrangement();
    this.#notice?.hide();
    if (!query || this.#reported?.kind === "search") this.#withdrawReport();
    if (!query || this.#unreadableTimer || document.readyState === "loading") return;
    this.#unreadableTimer = window.setTimeout(() => {
      this.#unreadableTimer = 0;
      const { empty } = this.#engine;
      if (readQuery(this.#engine) && !(empty && document.querySelector(empty)))
        this.#report("unreadable", this.#reported?.id ?? PageSearch.identity().id);
    }, UNREADABLE_AFTER_MS);
  }

  async #record(search = this.#search) {
    if (!search) return;
    if (search === this.#search) this.#queryInDoubt = false;
    search.shown.search.order = search.order();
    await askBackground("page.record", { shown: search.shown });
  }

  /**
   * @param {"search" | "unreadable"} kind
   * @param {string} id
   */
  #report(kind, id) {
    if (this.#reported?.id === id) return;
    this.#reported = { kind, id };
    askBackground("page.show", this.#reported);
  }

  #withdrawReport() {
    if (this.#reported) askBackground("page.show", { kind: "none", id: this.#reported.id });
    this.#reported = null;
  }
}
