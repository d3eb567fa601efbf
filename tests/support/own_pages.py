"""Helpers for tests of the extension's own pages, in Chromium."""

import shutil

from tests.support.browsers import ROOT

_AXE = ROOT / "node_modules/axe-core/axe.min.js"


def violations(page):
    """What axe-core finds wrong with the page, in the light scheme and in the dark."""
    assert _AXE.exists(), "axe-core is not installed. Run `npm ci`."
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(_AXE.read_text())
    found = []
    # Only contrast differs between them.
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        result = page.evaluate("options => axe.run(options)", options)
        found += [
            (scheme, violation["id"], node["html"])
            for violation in result["violations"]
            for node in violation["nodes"]
        ]
    return found


def speaking(language, browser):
    """Chromium may lack that language's pack, so its messages take the place of the English."""
    locales = browser.installation.extension / "_locales"
    if language != "en":
        shutil.copy(locales / language / "messages.json", locales / "en")
    return browser


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose_file(page, button, name, data):
    with page.expect_file_chooser() as chooser:
        click(page, button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def download(page, button):
    with page.expect_download() as started:
        click(page, button)
    return started.value.path().read_bytes()
