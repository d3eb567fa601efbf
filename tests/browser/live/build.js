// Prints a server-rendered page with its script, for "react" or "svelte".

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { compile } from "svelte/compiler";

const ENTRIES = {
  react: {
    server: `import { renderToString } from "react-dom/server";
      export const html = renderToString(<Page {...firstState} />);`,
    client: `import { hydrateRoot } from "react-dom/client";
      import { flushSync } from "react-dom";
      expose(() => {
        const onRecoverableError = (error) => window.errors.push(error.message);
        let root;
        flushSync(() => {
          root = hydrateRoot(window.root, <Page {...firstState} />, { onRecoverableError });
        });
        return (state) => root.render(<Page {...state} />);
      });`,
    page: `import { Page } from "./react-page.jsx";`,
  },
  svelte: {
    server: `import { render } from "svelte/server";
      export const html = render(Page, { props: { page } }).body;`,
    client: `import { hydrate } from "svelte";
      expose(() => {
        hydrate(Page, { target: window.root, props: { page }, recover: false });
        return page.set;
      });`,
    page: `import Page from "./Page.svelte";
      import { writable } from "svelte/store";
      const page = writable(firstState);`,
  },
}[process.argv[2]];

async function bundle(side) {
  const svelte = ({ path }) => ({
    contents: compile(readFileSync(path, "utf8"), { generate: side }).js.code,
  });
  const { outputFiles } = await build({
    stdin: {
      contents: `import { expose, firstState } from "./results.js";${ENTRIES.page}${ENTRIES[side]}`,
      loader: "jsx",
      resolveDir: import.meta.dirname,
    },
    bundle: true,
    write: false,
    minify: true,
    jsx: "automatic",
    platform: side === "server" ? "node" : "browser",
    plugins: [{ name: "svelte", setup: (hooks) => hooks.onLoad({ filter: /\.svelte$/ }, svelte) }],
  });
  return outputFiles[0].text;
}

const server = {};
new Function("module", "require", await bundle("server"))(server, createRequire(import.meta.url));
console.log(`<!doctype html><title>Search</title><div id="root">${server.exports.html}</div>
<script>${await bundle("client")}</script>`);
