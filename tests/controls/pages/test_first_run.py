"""Flows that need a browser of their own."""

import json
import re

from playwright.sync_api import expect
from selenium.webdriver.common.by import By

from fedps_host.personalizer import Personalizer
from tests.support.browsers import ROOT, Chromium, Firefox, wait_for
from tests.support.histories import CATS, files_holding, queries, topic_searches
from tests.support.own_pages import click, speaking, violations
from tests.support.result_pages import BING, bing_page, numbered_results, search_bing, titles
from tests.support.web import Response, Web

RESULTS = numbered_results(4)
LOADED = "async () => (await chrome.tabs.query({})).every(tab => tab.status === 'complete')"


def welcome_page(browser):
    def find():
        browser.page.wait_for_timeout(10)  # Playwright hears of new pages only inside a call.
        return [page for page in browser.context.pages if page.url.endswith("welcome.html")]

    return wait_for(find)[0]


def follow_a_result_while_paused(browser):
    """Leaves two searches and some other browsing in the browser's history, and none in fedps's."""
    browser.fedps("settings", "set", "paused", "on")
    browser.web.serve(RESULTS[2]["url"], '<title>Followed</title><a href="/deeper">Deeper</a>')
    browser.goto("https://unrelated.example/")
    search_bing(browser, "first 查询", RESULTS)
    browser.click("a[href*=site2]")
    wait_for(lambda: browser.evaluate("() => document.title") == "Followed")
    browser.click("a[href*=deeper]")
    wait_for(lambda: browser.evaluate("() => location.pathname") == "/deeper")
    redirect = Response(status=302, headers={"Location": RESULTS[1]["url"]})
    hidden = {**RESULTS[1], "url": browser.web.serve("https://www.bing.com/away", redirect)}
    search_bing(browser, "second", [hidden])
    browser.evaluate("() => document.querySelector('a[href*=away]').target = '_blank'")
    browser.click("a[href*=away]")
    wait_for(lambda: any(seen.url == RESULTS[1]["url"] for seen in browser.web.requests))
    wait_for(lambda: browser.in_extension(LOADED))
    browser.goto("https://unrelated.example/typed")


def assert_learned_from_history(browser):
    first, second = browser.searches()
    assert (first.query, first.engine, first.source) == ("first 查询", "bing", "browser")
    assert [(r.url, r.title) for r in first.opened] == [(RESULTS[2]["url"], "Followed")]
    assert (second.query, [r.url for r in second.opened]) == ("second", [RESULTS[1]["url"]])


def test_the_welcome_page_opens_and_learns_from_browser_history(tmp_path):
    with Web() as web, Chromium(tmp_path, web, permissions=["history"]) as browser:
        page = welcome_page(browser)
        expect(page.locator("main")).to_contain_text(str(browser.data_folder))
        expect(page.locator("main")).to_contain_text("could guess at earlier clicks")
        assert violations(page) == []
        follow_a_result_while_paused(browser)
        click(page, "Use browser history")
        expect(page.locator("main")).to_contain_text("Learned from 2 searches.")
        assert_learned_from_history(browser)
        click(page, "Use browser history")
        expect(page.locator("main")).to_contain_text("Already in the history: 2.")


def test_firefox_learns_from_its_history_and_shows_every_section(tmp_path):
    with Web() as web, Firefox(tmp_path, web) as browser:
        follow_a_result_while_paused(browser)

        def main_text():
            return browser.evaluate("() => document.querySelector('main')?.innerText ?? ''")

        browser.goto(browser.extension_url + "welcome/welcome.html")
        wait_for(lambda: browser.driver.find_elements(By.CSS_SELECTOR, ".primary"))[0].click()
        wait_for(lambda: "Learned from 2 searches." in main_text())
        assert_learned_from_history(browser)
        assert "history" not in browser.evaluate("() => chrome.permissions.getAll()")["permissions"]
        browser.goto(browser.extension_url + "dashboard/dashboard.html")
        for link in browser.driver.find_elements(By.CSS_SELECTOR, "nav a")[::-1]:
            link.click()
            wait_for(lambda title=link.text: main_text().startswith(title) and "\n" in main_text())
            assert not browser.driver.find_elements(By.CSS_SELECTOR, ".problem")
        wait_for(lambda: "first 查询" in main_text())


def test_without_a_host_the_pages_say_what_to_do(tmp_path):
    browser = Chromium(tmp_path, web := Web())
    (registration := next(tmp_path.rglob("NativeMessagingHosts/*.json"))).rename(tmp_path / "away")
    with web, browser:
        page = welcome_page(browser)
        others = ["popup/popup.html", "dashboard/dashboard.html"]
        for each in (page, *map(browser.open_extension_page, others)):
            expect(each.locator("main")).to_contain_text("fedps install")
        assert violations(page) == []
        (tmp_path / "away").rename(registration)
        page.locator("header button").dispatch_event("click")
        expect(page.locator("main")).to_contain_text("Ready")


def test_a_private_window_is_neither_reordered_nor_recorded(tmp_path, model):
    with Web() as web, Chromium(tmp_path, web) as browser:
        browser.fedps("rules", "add", "pin", "site3.example")
        private = browser.context.browser.new_context(ignore_https_errors=True)
        page = private.new_page()
        page.goto(web.serve(f"{BING}?q=xylophobia", bing_page(RESULTS)))
        expect(page.locator("li.b_algo h2")).to_have_text(titles(RESULTS))
        page.click("text=Result 1")
        assert search_bing(browser, "public", RESULTS)[0] == "Result 3"
        wait_for(browser.searches)
        assert queries(Personalizer(browser.data_folder, model)) == ["public"]
        assert files_holding(browser.data_folder, "xylophobia") == []
        assert not browser.in_extension("() => chrome.extension.isAllowedIncognitoAccess()")


def test_in_chinese(tmp_path, model):
    with Web() as web, speaking("zh_CN", Chromium(tmp_path, web)) as browser:
        Personalizer(browser.data_folder, model).import_searches(topic_searches(CATS))
        page = browser.open_extension_page("dashboard/dashboard.html")
        expect(page.locator("main")).to_contain_text("共 10 次搜索")
        expect(page.locator("main h2").first).to_contain_text("月")
        expect(page.locator("html")).to_have_attribute("lang", "zh-CN")


def test_both_languages_have_every_message_that_a_page_names():
    extension = ROOT / "extension"
    english, chinese = (
        json.loads((extension / f"_locales/{name}/messages.json").read_text())
        for name in ("en", "zh_CN")
    )
    code = "".join(path.read_text() for path in extension.rglob("*.js"))
    named = set(re.findall(r'\b(?:t|plural)\(\s*"(\w+)"', code))
    named |= {f"{key}_one" for key in re.findall(r'\bplural\(\s*"(\w+)"', code)}
    assert named <= english.keys() == chinese.keys()
    for key in english:
        slots = [set(re.findall(r"\$\d", table[key]["message"])) for table in (english, chinese)]
        assert slots[0] == slots[1] or key.endswith("_one"), key
