import { h } from "../shared/ui.js";

/**
 * A row of large numbers.
 * @param {...[label: string, value: string]} items
 */
export function figures(...items) {
  const pairs = items.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", { className: "figures" }, ...pairs);
}
