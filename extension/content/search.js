// One search: its results as they arrive, their order, and the clicks on them.

/** @typedef {Found & {index: number}} Placed A result on the page, and its index in the search. */

class PageSearch {
  /** @type {WeakMap<HTMLElement, number>} */
  #indexes = new WeakMap();

  /** @param {ShownSearch} shown */
  constructor(shown) {
    this.shown = shown;
  }

  /**
   * @param {string} engine
   * @param {string} query
   * @param {number} firstRank
   */
  static begin(engine, query, firstRank) {
    return new PageSearch({
      search: {
        ...PageSearch.identity(),
        engine,
        query,
        results: [],
        first_rank: firstRank,
        order: [],
        clicks: [],
      },
      groups: [],
      blocked: [],
      engineOrder: false,
      showBlocked: false,
    });
  }

  static identity() {
    // crypto.randomUUID is missing on plain HTTP, where a SearXNG instance may be.
    const id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
      (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16),
    );
    return { id, time: new Date().toISOString() };
  }

  /**
   * Tells the results that this search already holds from new ones. Pages rewrite links, translate
   * titles, rebuild nodes and reuse them for other results, so no one sign is enough.
   * @param {Found[]} found
   * @returns {Placed[]} With an index of -1 for the new.
   */
  recognize(found) {
    const { results } = this.shown.search;
    const placed = found.map((entry) => ({ ...entry, index: -1 }));
    const unclaimed = new Set(results.keys());
    /** @type {((entry: Found, known: Result, index: number) => boolean)[]} */
    const tests = [
      ({ nodes, result }, known, index) =>
        this.#indexes.get(nodes[0]) === index &&
        (result.title === known.title || (result.url === known.url && /\/\/.+\//.test(known.url))),
      ({ result }, known) => result.title === known.title && result.url === known.url,
      ({ result }, known) => result.title === known.title && result.snippet === known.snippet,
    ];
    for (const isSame of tests) {
      for (const entry of placed.filter(({ index }) => index < 0)) {
        for (const index of unclaimed) {
          if (!isSame(entry, results[index], index)) continue;
          entry.index = index;
          unclaimed.delete(index);
          this.#indexes.set(entry.nodes[0], index);
          break;
        }
      }
    }
    return placed;
  }

  /**
   * Takes in new results. They may trade places only among themselves, within each group.
   * @param {Found[][]} groups
   * @param {Found[]} all The same results, in the engine's order.
   */
  append(groups, all) {
    const { search } = this.shown;
    const start = search.results.length;
    for (const { nodes, result } of all)
      this.#indexes.set(nodes[0], search.results.push(result) - 1);
    const added = groups.map((group) => group.map((entry) => start + all.indexOf(entry)));
    this.shown.groups.push(...added);
    search.order = this.order();
  }

  /**
   * @param {Ranking} ranking
   * @param {number} start Results before this index stay as they are.
   */
  rank({ order, blocked }, start) {
    for (const group of this.shown.groups.filter(([index]) => index >= start)) {
      group.sort((a, b) => order.indexOf(a) - order.indexOf(b));
    }
    this.shown.blocked = [
      ...this.shown.blocked.filter((index) => index < start),
      ...blocked.filter((index) => index >= start),
    ];
  }

  /**
   * Which result belongs in each of these places.
   * @param {number[]} places The index of the result that is in each now.
   */
  fill(places, engineOrder = this.shown.engineOrder) {
    const filled = [...places];
    for (const group of this.shown.groups) {
      const present = group.filter((index) => places.includes(index));
      if (engineOrder) present.sort((a, b) => a - b);
      let next = 0;
      for (const [place, index] of places.entries())
        if (group.includes(index)) filled[place] = present[next++];
    }
    return filled;
  }

  /** The results that are hidden now. */
  hidden() {
    return this.shown.showBlocked ? [] : this.shown.blocked;
  }

  /** The results that the user sees, top first. */
  order() {
    const order = this.fill([...this.shown.search.results.keys()]);
    return order.filter((index) => !this.hidden().includes(index));
  }

  isPersonalized() {
    return this.shown.groups.some((group) =>
      group.some((index, place) => index < group[place - 1]),
    );
  }
}
