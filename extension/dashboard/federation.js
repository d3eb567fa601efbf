// Joining a server, leaving it, and all that was ever sent to one.

import {
  act,
  button,
  card,
  confirmDialog,
  field,
  fill,
  formatDateTime,
  h,
  host,
  t,
} from "../shared/ui.js";
import { figures } from "./figures.js";

/** @import {Federation} from "../shared/controls.js" */

/** @param {HTMLElement} element */
export async function mountFederation(element) {
  /** @param {Federation} status */
  function show(status) {
    const { model_version, epsilon_spent, epsilon_budget, window_days } = status;
    fill(
      element,
      h("p", { className: "muted" }, t("federation_about")),
      status.server ? membership(status, status.server, show) : joinForm(status, show),
      card(
        t("federation_model"),
        figures(
          [
            t("federation_version"),
            model_version ? String(model_version) : t("federation_starter"),
          ],
          [
            t("federation_spent", window_days),
            `ε ${round(epsilon_spent)} / ${round(epsilon_budget)}`,
          ],
        ),
        status.epsilon_if_peers_faked > 0 &&
          h(
            "p",
            { className: "muted" },
            t("federation_faked", round(status.epsilon_if_peers_faked)),
          ),
      ),
      card(t("federation_sent"), uploads(status)),
    );
  }
  show(await host("federation.status", {}));
}

/** @param {number} value */
function round(value) {
  return Math.round(value * 100) / 100;
}

/**
 * @param {Federation} status
 * @param {(status: Federation) => void} show
 */
function joinForm({ epsilon_budget, window_days }, show) {
  const url = h("input", {
    required: true,
    inputMode: "url",
    placeholder: "wss://fedps.example.org",
  });
  const invite = h("input", { autocomplete: "off", spellcheck: false });
  const earlier = h("input", { type: "checkbox", checked: true });
  const join = h("button", { className: "primary" }, t("federation_join"));
  const onsubmit = act(async () => {
    join.disabled = true;
    const request = {
      url: url.value.trim(),
      invite: invite.value.trim(),
      earlier_history: earlier.checked,
    };
    show(await host("federation.join", request).finally(() => (join.disabled = false)));
  });
  const terms = [
    t("federation_shares"),
    t("federation_sees"),
    t("federation_budget", epsilon_budget, window_days),
  ];
  return card(
    t("federation_joinTitle"),
    h("ul", { className: "points" }, ...terms.map((term) => h("li", {}, term))),
    h(
      "form",
      { className: "stack", onsubmit },
      h(
        "div",
        { className: "row wrap" },
        field(t("federation_address"), url),
        field(t("federation_invite"), invite),
      ),
      h("label", { className: "row" }, earlier, t("federation_earlier")),
      h("div", {}, join),
    ),
  );
}

/**
 * @param {Federation} status
 * @param {string} server
 * @param {(status: Federation) => void} show
 */
function membership({ last_sync, failing, note }, server, show) {
  async function leave() {
    const effect = h("p", { className: "muted" }, t("federation_leaveEffect"));
    if (await confirmDialog(t("federation_leaveQuestion"), t("federation_leave"), effect))
      show(await host("federation.leave", {}));
  }
  const synced = last_sync
    ? t("federation_synced", formatDateTime(last_sync))
    : t("federation_unsynced");
  return card(
    t("federation_member", server),
    note && h("p", { className: failing ? "problem" : "" }, note),
    h(
      "div",
      { className: "row" },
      h("p", { className: "muted grow" }, synced),
      button(t("federation_leave"), leave, { className: "danger" }),
    ),
  );
}

/** @param {Federation} status */
function uploads({ uploads }) {
  if (!uploads.length) return h("p", { className: "muted" }, t("federation_nothingSent"));
  const headings = ["when", "to", "what", "outcome"].map((name) =>
    h("th", {}, t(`federation_${name}`)),
  );
  const rows = uploads.map(({ time, server, bytes, cohort, outcome }) =>
    [
      formatDateTime(time),
      server,
      t("federation_upload", Math.round(bytes / 1000), cohort),
      t(`federation_${outcome}`),
    ].map((cell) => h("td", {}, cell)),
  );
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...headings)),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells))),
  );
}
