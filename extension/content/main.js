// The content scripts share one scope, in the order that the manifest lists them. This one is last.

function startFedps() {
  const engine = findEngine();
  if (!engine) return;
  const page = new ResultPage(engine);
  const input = watchInput(page);

  /**
   * @type {{[T in keyof import("../shared/messages.js").TabMessages]:
   *   (request: import("../shared/messages.js").TabMessages[T]["request"]) => unknown}}
   */
  const handlers = {
    "view.engineOrder": ({ on }) => page.setView("engineOrder", on),
    "view.showBlocked": ({ on }) => page.setView("showBlocked", on),
    "view.rerank": () => page.rerank(),
    "view.menuResult": input.menuResult,
    "tab.opened": input.tabOpened,
  };
  chrome.runtime.onMessage.addListener(({ type, request }, _sender, respond) => {
    Promise.resolve(handlers[/** @type {keyof handlers} */ (type)]?.(request)).then(respond);
    return true;
  });
  page.start();
}

// A prerendered page is not a search until it is shown.
if (document.prerendering)
  document.addEventListener("prerenderingchange", startFedps, { once: true });
else startFedps();
