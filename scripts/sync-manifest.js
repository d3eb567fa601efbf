// Writes the engines' addresses into the manifest. With --check, only says whether they are there.

import { readFileSync, writeFileSync } from "node:fs";
import "../extension/shared/engines.js";

const file = new URL("../extension/manifest.json", import.meta.url);
const manifest = JSON.parse(readFileSync(file, "utf8"));
const before = JSON.stringify(manifest);

const patterns = (path) => [
  ...new Set(
    fedpsEngines.flatMap((engine) => engine.hosts.map((host) => `https://${host}${path(engine)}`)),
  ),
];
manifest.content_scripts[0].matches = patterns((engine) => engine.runsOn);
manifest.host_permissions = patterns(() => "/*");

if (JSON.stringify(manifest) !== before) {
  if (process.argv.includes("--check")) {
    console.error("manifest.json does not match engines.js. Run: npm run manifest");
    process.exit(1);
  }
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
}
