// What both framework pages share: their results, and the controls that tests use.

export function resultsFor(query, count) {
  return Array.from({ length: count }, (_, number) => ({
    url: `https://site${number}.example/${query}`,
    title: `${query} ${number}`,
    snippet: "Some words about it. ".repeat(1 + (number % 3) * 8),
  }));
}

export const firstState = { query: "first", count: 5, generation: 0, keyed: true };

/** `hydrate` starts the framework, and returns a function that changes its state. */
export function expose(hydrate) {
  let state = firstState;
  let render;
  const change = (next) => render((state = { ...state, ...next }));
  const later = (action) => setTimeout(action, 50);
  const setAddress = (query) => history.pushState(null, "", `?q=${query}`);
  window.errors = [];
  addEventListener("error", (event) => window.errors.push(event.message));
  addEventListener("popstate", () =>
    later(() => change({ query: new URLSearchParams(location.search).get("q"), count: 5 })),
  );
  window.app = {
    hydrate: () => void (render = hydrate()),
    rebuild: () => change({ generation: state.generation + 1 }),
    append: () => change({ count: state.count + 3 }),
    reuseNodes: () => change({ keyed: false }),
    search(query) {
      setAddress(query);
      later(() => change({ query, count: 5 }));
    },
    searchThenSetAddress(query) {
      change({ query, count: 5 });
      later(() => setAddress(query));
    },
  };
}
