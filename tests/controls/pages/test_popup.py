import json

import pytest
from playwright.sync_api import expect

from fedps_host.controls.rules import Rules
from fedps_host.history.records import Result
from tests.support.browsers import wait_for
from tests.support.own_pages import click, violations
from tests.support.result_pages import numbered_results, search_bing, titles, titles_on_screen
from tests.support.searches import ago, search

RESULTS = numbered_results(6)
ENGINE_ORDER = titles(RESULTS)
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def learn_to_like(browser, index, query="result"):
    results = [Result(**result) for result in RESULTS]
    browser.stored.import_searches(
        search(query, time=ago(days=days), results=results, clicks=[index]) for days in (90, 95, 99)
    )


def open_popup(browser, results=RESULTS):
    search_bing(browser, "result", results)
    tab = browser.tab_id()
    wait_for(lambda: browser.ask("tab.state", tabId=tab)["page"]["kind"] == "search")
    return browser.open_extension_page(f"popup/popup.html?tab={tab}")


def shows(browser, expected):
    return wait_for(lambda: titles_on_screen(browser) == expected)


@pytest.fixture
def popup(browser):
    """For a page on which the fifth result has moved to the top."""
    learn_to_like(browser, 4)
    page = open_popup(browser)
    expect(page.locator("li").first).to_contain_text("Result 4")
    return page


def test_it_says_what_moved_and_why(popup):
    first = popup.locator("li").first
    expect(first).to_contain_text("You opened this on March 3")
    expect(first.get_by_role("img")).to_have_accessible_name("Up 4 places")
    assert violations(popup) == []


def test_the_engine_s_order_by_keyboard(browser, popup):
    personal = titles_on_screen(browser)
    popup.get_by_role("switch", name="On", exact=True).focus()
    popup.keyboard.press("Tab")
    popup.keyboard.press("Enter")
    shows(browser, ENGINE_ORDER)
    expect(popup.locator("h2")).to_have_text("In Bing’s order")
    popup.keyboard.press("Enter")
    shows(browser, personal)


def test_the_shortcut_for_the_engine_s_order(browser, popup):
    # No test can press a key outside a page, so this raises the event that the browser would.
    script = """async id => {
        const [shortcut] = (await chrome.commands.getAll()).filter(c => c.name === "engine-order");
        if (shortcut.shortcut) chrome.commands.onCommand.dispatch(shortcut.name, {id});
    }"""
    browser.context.service_workers[0].evaluate(script, browser.tab_id())
    shows(browser, ENGINE_ORDER)


@pytest.mark.parametrize("switch", ["On", "Use on Bing"])
def test_switched_off_it_neither_reorders_nor_records(browser, popup, switch):
    popup.get_by_role("switch", name=switch, exact=True).uncheck()
    shows(browser, ENGINE_ORDER)
    expect(popup.locator("main")).to_contain_text("recorded")
    assert search_bing(browser, "unrecorded", RESULTS) == ENGINE_ORDER
    wait_for(lambda: browser.ask("tab.state", tabId=browser.tab_id())["page"]["kind"] == "search")
    popup.get_by_role("switch", name=switch, exact=True).check()
    wait_for(lambda: browser.stored.settings.get().is_on_for(search("q", engine="bing")))
    search_bing(browser, "recorded", RESULTS)
    wait_for(lambda: browser.searches()[-1].query == "recorded")


def test_the_icon_is_grey_while_paused(browser):
    worker = browser.context.service_workers[0]
    worker.evaluate(
        """() => {
            const set = chrome.action.setIcon;
            chrome.action.setIcon = ({path}) => set({path}).then(() => self.icon = path);
        }"""
    )
    switch = browser.open_extension_page("popup/popup.html").get_by_role("switch", name="On")
    for on, icon in ((False, "paused"), (True, "32")):
        switch.set_checked(on)
        wait_for(lambda icon=icon: icon in str(worker.evaluate("() => self.icon")))


def test_strength(browser, popup):
    popup.get_by_role("slider", name="Strength").press("Home")
    shows(browser, ENGINE_ORDER)
    assert browser.stored.settings.get().strength == 0


def test_rules_apply_at_once_and_blocked_results_can_be_shown(browser):
    popup = open_popup(browser)
    popup.get_by_label("Rule for site5.example").select_option("Pin")
    expect(popup.locator("li").first).to_contain_text("You pinned site5.example")
    popup.get_by_label("Rule for site0.example").select_option("Block")
    shows(browser, [ENGINE_ORDER[5], *ENGINE_ORDER[1:5]])
    expect(popup.locator("li").last).to_contain_text("You blocked site0.example")

    notice = browser.page.locator("fedps-notice aside")
    expect(notice).to_contain_text("1")
    notice.get_by_role("button").last.click()
    wait_for(lambda: len(titles_on_screen(browser)) == 6)
    popup.get_by_label("Rule for site0.example").select_option("No rule")
    wait_for(lambda: Rules(browser.stored.database).count() == 1)


def test_the_context_menu_sets_a_rule_for_the_result_under_it(browser):
    search_bing(browser, "result", RESULTS)
    browser.click("text=Result 2", button="right")
    # The link is the engine's own, as on pages that hide destinations.
    info = {"menuItemId": "lower", "linkUrl": "https://www.bing.com/x", "pageUrl": browser.page.url}
    script = """async ([info, id]) => {
        await chrome.contextMenus.update(info.menuItemId, {});  // Fails unless the item exists.
        chrome.contextMenus.onClicked.dispatch(info, {id});
    }"""
    browser.context.service_workers[0].evaluate(script, [info, browser.tab_id()])
    shows(browser, [*ENGINE_ORDER[:2], *ENGINE_ORDER[3:], ENGINE_ORDER[2]])


def test_markup_in_a_title_stays_text(browser):
    popup = open_popup(browser, [{**RESULTS[0], "title": MARKUP}, *RESULTS[1:]])
    expect(popup.locator("li").first).to_contain_text(MARKUP)
    expect(popup.locator("main img, main b")).to_have_count(0)


def test_the_engine_s_page_can_read_no_history(browser):
    learn_to_like(browser, 4, query="xylophobia")
    browser.page.add_init_script(
        """window.heard = [];
        addEventListener("message", event => heard.push(event.data));
        new MutationObserver(records => heard.push(...records.map(
            r => [r.oldValue, ...[...r.removedNodes].map(n => n.outerHTML ?? n.data)],
        ))).observe(document, {
            subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true,
        });"""
    )
    popup = open_popup(browser)
    expect(popup.locator("main")).to_contain_text("You opened this")
    click(popup, "Show Bing’s order")
    shows(browser, ENGINE_ORDER)
    seen = browser.evaluate(
        """async url => ({
            heard,
            page: document.documentElement.outerHTML,
            shadows: [...document.querySelectorAll("*")].map(e => e.shadowRoot?.innerHTML),
            stored: [{...localStorage}, {...sessionStorage}, document.cookie],
            extension: Boolean(window.chrome?.runtime)
                || await fetch(url).then(r => r.ok, () => false),
        })""",
        browser.extension_url + "dashboard/dashboard.html",
    )
    assert not seen["extension"]
    assert not any(text in json.dumps(seen) for text in ("xylophobia", "opened this", "March"))


def test_opened_from_the_toolbar_it_describes_the_tab_in_front(browser):
    search_bing(browser, "result", RESULTS)
    wait_for(lambda: browser.ask("tab.state", tabId=browser.tab_id())["page"]["kind"] == "search")
    browser.page.bring_to_front()
    browser.in_extension("() => chrome.action.openPopup()")
    view = "chrome.extension.getViews({type: 'popup'})[0]"
    wait_for(
        lambda: "Result 5" in browser.in_extension(f"() => {view}?.document.body.innerText ?? ''")
    )
    # A browser gives a popup at most this much, and scrolls the rest.
    assert browser.in_extension(f"() => {view}.document.body.scrollHeight") <= 600
    browser.in_extension(f"() => {view}.close()")


def test_away_from_a_search_it_says_what_it_is_for(browser):
    popup = browser.open_extension_page("popup/popup.html")
    expect(popup.locator("main")).to_contain_text("Search for something")
    assert violations(popup) == []
