"""When the host is slow, missing, crashed or outdated, the user still gets the engine's page."""

import shutil
import time
from pathlib import Path

import pytest

from fedps_host.installation.extension import own_id
from tests.support.browsers import Chromium, Firefox, wait_for
from tests.support.result_pages import numbered_results, search_bing, titles, titles_on_screen
from tests.support.scripted_host import ScriptedHost

RESULTS = numbered_results(4)
ENGINE_ORDER, REVERSED = titles(RESULTS), titles(RESULTS)[::-1]


def stop_host(browser, **then):
    """It exits at the next ranking, and the one that follows it behaves as `then` says."""
    browser.host.behave(exit_on="search.rank", **then)
    assert search_bing(browser, "query", RESULTS) == ENGINE_ORDER


def test_a_crash_is_reported_and_loses_no_search(scripted):
    stop_host(scripted)
    wait_for(lambda: scripted.toolbar()[0] == "!")
    assert "stopped" in scripted.toolbar()[1]
    scripted.host.behave()
    assert scripted.ask("host.status")["state"] == "ready"
    (search,) = wait_for(scripted.host.searches)
    assert search["order"] == [0, 1, 2, 3]
    assert search_bing(scripted, "query", RESULTS) == REVERSED
    assert scripted.toolbar()[0] == ""


def test_a_refused_record_is_reported_and_sent_again(scripted):
    scripted.host.behave(refuse="search.record")
    search_bing(scripted, "refused", RESULTS)
    wait_for(lambda: scripted.toolbar() == ["!", "The disk is full."])
    scripted.host.behave()
    search_bing(scripted, "accepted", RESULTS)
    wait_for(lambda: len(scripted.host.searches()) == 2)
    wait_for(lambda: scripted.toolbar()[0] == "")


def test_a_missing_host_is_found_without_a_restart(scripted):
    manifest = Path(scripted.registration.manifest)
    away = shutil.move(manifest, scripted.folder / "away.json")
    try:
        stop_host(scripted)
        status = scripted.ask("host.status")
        assert status["state"] == "missing"
        assert "fedps install" in status["problem"]
        assert search_bing(scripted, "another", RESULTS) == ENGINE_ORDER
    finally:
        shutil.move(away, manifest)
    scripted.host.behave()
    time.sleep(1)  # The pause between attempts to start it.
    assert search_bing(scripted, "again", RESULTS) == REVERSED
    wait_for(lambda: len(scripted.host.searches()) == 3)


@pytest.mark.parametrize(("protocol", "state"), [(0, "hostOutdated"), (2, "extensionOutdated")])
def test_an_outdated_side_is_named(scripted, protocol, state):
    stop_host(scripted, protocol=protocol)
    status = scripted.ask("host.status")
    assert (status["state"], "older" in status["problem"]) == (state, True)
    scripted.host.behave()
    assert scripted.ask("host.status")["state"] == "ready"
    wait_for(scripted.host.searches)


@pytest.mark.parametrize("kind", [Chromium, Firefox], ids=["chromium", "firefox"])
def test_a_late_answer_moves_nothing(kind, tmp_path, web):
    browser = kind(tmp_path, web, patient=False)
    host = ScriptedHost(browser)
    host.behave(delay=1.5)
    with browser:
        assert search_bing(browser, "query", RESULTS) == ENGINE_ORDER
        (search,) = wait_for(host.searches)  # It comes after the late answer.
        assert search["order"] == [0, 1, 2, 3]
        assert titles_on_screen(browser) == ENGINE_ORDER


def test_installing_again_upgrades_the_open_browser(tmp_path, web):
    browser = Chromium(tmp_path, web)
    ScriptedHost(browser)
    (browser.installation.extension / "build.txt").write_text("an older build")
    with browser:
        assert browser.ask("host.status")["hello"]["version"] == "0"
        wait_for(lambda: browser.in_extension("() => chrome.storage.local.get('build')"))
        browser.manage_extensions("updateProfileConfiguration", {"inDeveloperMode": True})
        browser.installation.install([browser.registration])
        with browser.context.expect_event("serviceworker"):
            browser.in_extension("() => void chrome.windows.create({focused: true})")
        browser.reconnect()
        assert browser.ask("host.status")["hello"]["data_folder"] == str(browser.data_folder)


def test_a_copy_from_a_store_says_which_id_to_allow(tmp_path, web):
    browser = Chromium(tmp_path, web)
    manifest, own = Path(browser.registration.manifest), own_id("chromium")
    manifest.write_text(manifest.read_text().replace(own, "a" * 32))
    with browser:
        assert f"fedps install --extension-id {own}" in browser.ask("host.status")["problem"]
