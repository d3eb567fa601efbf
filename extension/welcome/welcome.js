// The first run: is the host there, what is stored, and a head start from earlier searches.

import { withheldEngines } from "../shared/access.js";
import { mountDecoyOffer } from "../shared/decoy-panel.js";
import { importPanel } from "../shared/import-panel.js";
import { askBackground } from "../shared/messages.js";
import { act, button, card, fill, h, startPage, t } from "../shared/ui.js";

const status = h("div", { role: "status", className: "stack" });
const folder = h("li", {}, t("welcome_storedWhere"));
const offers = h("div", { className: "stack" });

async function checkHost() {
  const { problem, hello } = await askBackground("host.status", {});
  if (!hello) {
    fill(status, h("p", { className: "problem" }, problem), h("div", {}, recheck));
    return;
  }
  const withheld = (await withheldEngines()).length > 0;
  fill(
    status,
    h("p", { className: "ready" }, t("welcome_ready")),
    withheld && h("a", { href: "../setup/setup.html" }, t("engines_withheld")),
  );
  fill(folder, t("welcome_storedWhere"), " ", h("code", {}, hello.data_folder));
  if (!offers.childElementCount) await showOffers();
}

function showOffers() {
  const decoys = h("section", { className: "card" });
  offers.append(importPanel(), decoys);
  return mountDecoyOffer(decoys);
}

const recheck = button(t("setup_check"), checkHost);

document.title = t("welcome_title");
document.body.append(
  h(
    "main",
    { className: "stack" },
    h(
      "header",
      {},
      h("img", { src: "../icons/128.png", alt: "", width: 56, height: 56 }),
      h("h1", {}, t("welcome_title")),
      h("p", { className: "muted" }, t("welcome_lead")),
      status,
    ),
    card(
      t("welcome_storedTitle"),
      h(
        "ul",
        { className: "points" },
        h("li", {}, t("welcome_storedWhat")),
        folder,
        h("li", {}, t("welcome_pageSees")),
        h("li", {}, t("welcome_control")),
      ),
    ),
    offers,
    h(
      "p",
      { className: "row centre" },
      h("a", { className: "button", href: "../dashboard/dashboard.html" }, t("welcome_dashboard")),
    ),
  ),
);
startPage();
// Coming back from the terminal is when the host may have been installed.
addEventListener("focus", act(checkHost));
act(checkHost)();
