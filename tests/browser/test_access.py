"""Where the extension runs, and where it must not."""

import json
import threading
import time

import pytest

from fedps_host.installation.extension import own_id, read_manifest
from tests.browser.test_engines import OWN_PAGES, check_page
from tests.support.browsers import Chromium, wait_for
from tests.support.result_pages import (
    BING,
    bing_page,
    numbered_results,
    search_bing,
    titles,
    titles_on_screen,
)
from tests.support.scripted_host import ScriptedHost

RESULTS = numbered_results(4)


@pytest.fixture(scope="module")
def browser(tmp_path_factory, web):
    browser = Chromium(
        tmp_path_factory.mktemp("access"), web, permissions=["https://searx.example/*"]
    )
    browser.host = ScriptedHost(browser)
    # Tests cannot import into a service worker, so this copy hands them its decoy hook.
    with (browser.installation.extension / "background/pages.js").open("a") as module:
        module.write("globalThis.markDecoyTab = markDecoyTab;")
    with browser:
        yield browser


def test_it_asks_for_no_site_but_the_engines(browser):
    hosts = browser.in_extension("() => fedpsEngines.flatMap(engine => engine.hosts)")
    assert set(read_manifest()["host_permissions"]) == {f"https://{host}/*" for host in hosts}
    assert sum(host.startswith("www.google.") for host in hosts) == 187


def test_a_searxng_instance_works_once_added(browser):
    setup = browser.open_extension_page("setup/setup.html")
    setup.get_by_label("Address of an instance").fill("not an address")
    setup.get_by_role("button", name="Add").click()
    setup.get_by_text("“not an address” is not a web address").wait_for()
    setup.get_by_label("Address of an instance").fill(" searx.example/search ")
    setup.get_by_role("button", name="Add").click()
    registered = "() => chrome.scripting.getRegisteredContentScripts()"
    wait_for(lambda: browser.in_extension(registered))
    expected = json.loads((OWN_PAGES / "searxng.json").read_text())
    check_page(browser, OWN_PAGES / "searxng.html", expected)
    setup.get_by_role("button", name="Remove https://searx.example").click()
    wait_for(lambda: not browser.in_extension(registered))
    setup.close()


def test_a_decoy_tab_is_neither_ranked_nor_recorded(browser):
    browser.host.reset()
    tab = browser.context.new_page()
    newest = "async () => markDecoyTab(Math.max(...(await chrome.tabs.query({})).map(t => t.id)))"
    browser.context.service_workers[0].evaluate(newest)
    tab.goto(browser.web.serve(f"{BING}?q=decoy", bing_page(RESULTS)))
    assert wait_for(lambda: titles_on_screen(tab)) == titles(RESULTS)
    tab.close()
    search_bing(browser, "real", RESULTS)
    assert [search["query"] for search in wait_for(browser.host.searches)] == ["real"]
    assert len(browser.host.requests("search.rank")) == 1


def test_a_private_window_sends_the_host_nothing(browser):
    browser.host.reset()
    url = browser.web.serve(f"{BING}?q=private", bing_page(RESULTS))
    browser.in_extension("url => chrome.windows.create({incognito: true, url})", url)
    wait_for(lambda: any(request.url == url for request in browser.web.requests))
    time.sleep(0.5)
    search_bing(browser, "public", RESULTS)
    assert [search["query"] for search in browser.host.requests("search.rank")] == ["public"]


def test_a_prerendered_page_is_no_search_until_shown(tmp_path, web):
    browser = Chromium(tmp_path, web)
    host, show = ScriptedHost(browser), threading.Event()
    # Only the tab in front prerenders, so the welcome page must not open.
    with (browser.installation.extension / "background/main.js").open("a") as module:
        module.write("chrome.tabs.create = async () => {};")
    url = f"{BING}?q=prerendered"
    report = "<script>onload = () => fetch('/loaded?hidden=' + document.prerendering)</script>"
    rules = json.dumps({"prerender": [{"urls": [url]}]})
    home = f"""<script type="speculationrules">{rules}</script>
        <script>fetch("/wait").then(() => location = "{url}")</script>"""
    web.serve(url, bing_page(RESULTS) + report)
    web.serve("https://www.bing.com/wait", lambda _: str(show.wait(60)))
    web.serve("https://www.bing.com/", lambda _: wait_for(host.has_started) and home)
    with browser.uncontrolled("https://www.bing.com/"):
        wait_for(lambda: any("hidden=true" in request.url for request in web.requests))
        time.sleep(0.3)
        assert not host.requests("search.rank")
        show.set()
        (search,) = wait_for(host.searches)
    assert (search["query"], search["order"]) == ("prerendered", [3, 2, 1, 0])
    assert sum(request.url == url for request in web.requests) == 1


def test_an_engine_that_the_browser_withholds_is_named(scripted):
    if scripted.name == "chromium":
        change = {"extensionId": own_id("chromium"), "hostAccess": "ON_CLICK"}
        scripted.manage_extensions("updateExtensionConfiguration", change)
    else:
        scripted.in_extension("() => chrome.permissions.remove({origins: ['https://kagi.com/*']})")
    warning = "() => chrome.action.getTitle({})"
    wait_for(lambda: "Kagi" in scripted.in_extension(warning))
    assert "Kagi" in wait_for(lambda: scripted.in_extension("() => access.textContent"))
    wait_for(lambda: scripted.in_extension("() => !grant.hidden"))
