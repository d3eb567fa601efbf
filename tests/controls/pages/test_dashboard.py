import json
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from fedps_host.controls.arrangement import arrange
from fedps_host.controls.interests import remove_interests
from fedps_host.controls.rules import Rule, Rules
from fedps_host.federation.ledger import Entry, editing_ledger, epsilon_spent
from fedps_host.history.records import Result
from tests.support import takeout
from tests.support.browsers import wait_for
from tests.support.histories import (
    BREAD,
    CATS,
    JAGUAR,
    files_holding,
    queries,
    scores,
    topic_searches,
)
from tests.support.own_pages import choose_file, click, download, violations
from tests.support.result_pages import numbered_results, search_bing
from tests.support.searches import ago, search
from tests.support.server import ServerProcess

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def section(browser, name):
    return browser.open_extension_page(f"dashboard/dashboard.html#{name}")


def compared(wins, losses):
    clicks = [0] * losses + [1] * wins
    return [
        search("q", time=ago(days=number), results=JAGUAR[:2], clicks=[click], teams=[-1, 1])
        for number, click in enumerate(clicks)
    ]


def test_history_is_paged_and_searched(browser):
    browser.stored.import_searches(search(f"q{n}", time=ago(hours=n)) for n in range(60))
    browser.stored.record(search("清华大学游泳馆", time=ago(days=9)))
    page = section(browser, "history")
    expect(page.locator("#days li")).to_have_count(50)
    click(page, "Show more")
    expect(page.locator("#days li")).to_have_count(61)
    page.get_by_role("searchbox").fill("游泳")
    expect(page.locator("#days strong")).to_have_text(["清华大学游泳馆"])


def test_a_search_is_forgotten_by_keyboard_from_disk_and_from_the_browser(browser):
    search_bing(browser, "xylophobia", numbered_results(3))
    wait_for(browser.searches)
    page = section(browser, "history")
    page.get_by_role("button", name="Forget “xylophobia”").press("Enter")
    expect(page.get_by_text("Forgot 1 search.")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_focused()
    assert files_holding(browser.data_folder, "xylophobia") == []
    held = "() => Promise.all([chrome.storage.session.get(), chrome.storage.local.get()])"
    assert "xylophobia" not in json.dumps(browser.in_extension(held))


@pytest.mark.parametrize(
    ("way", "fields", "left"),
    [
        ("The last hour", {}, ["old", "cars"]),
        ("A period", {"First day": "2026-05-29", "Last day": "2026-05-30"}, ["old", "new"]),
        ("A site", {"Site": "used.example"}, ["old", "new"]),
        ("Searches that mention a text", {"Text, in": "all about OLD"}, ["cars", "new"]),
        ("Everything", {}, []),
    ],
)
def test_forgetting_many(browser, way, fields, left):
    cars = search("cars", time=ago(days=2), results=JAGUAR, clicks=[1])
    browser.stored.import_searches(
        [search("old", time=ago(days=9)), cars, search("new", time=None)]
    )
    page = section(browser, "history")
    click(page, "Forget…")
    page.get_by_label("What to forget").select_option(way)
    for label, value in fields.items():
        page.get_by_role("textbox", name=label).fill(value)
    click(page, "Continue")
    expect(page.get_by_role("dialog")).to_contain_text(f"Forget {3 - len(left)} search")
    assert len(queries(browser.stored)) == 3
    click(page, "Forget")
    expect(page.locator("#days strong")).to_have_text(left[::-1])
    assert queries(browser.stored) == left


def test_markup_stays_text_in_every_section(browser):
    results = [Result("javascript:alert(1)", MARKUP), Result("https://a.example/", MARKUP)]
    browser.stored.record(search(f"bread {MARKUP}", engine=MARKUP, results=results, clicks=[0, 1]))
    remove_interests(browser.stored, [["<i>zzz</i>"]])
    page = section(browser, "history")
    expect(page.locator("#days strong")).to_have_text(f"bread {MARKUP}")
    assert page.locator("main a").evaluate_all("all => all.map(a => a.href)") == [results[1].url]
    expect(page.locator("main img, main b")).to_have_count(0)
    page.get_by_role("link", name="Interests").click()
    expect(page.locator("main")).to_contain_text(MARKUP)
    expect(page.locator("main")).to_contain_text("<i>zzz</i>")
    expect(page.locator("main img, main b")).to_have_count(0)
    page.get_by_role("link", name="Site rules").click()
    choose_file(page, "Import a list…", "list.txt", MARKUP.encode())
    expect(page.locator("code")).to_have_text(MARKUP)
    expect(page.locator("main img, main b")).to_have_count(0)


def test_an_interest_is_removed_and_restored(browser):
    browser.stored.import_searches(topic_searches(CATS) + topic_searches(BREAD))
    page = section(browser, "interests")
    tiles = page.locator(".tiles > li")
    tiles.filter(has_text="sourdough starter").get_by_role("button").click()
    expect(tiles).to_have_count(1)
    assert "bread" in browser.stored.removed_interests.get()[0]
    click(page, "Restore")
    expect(tiles).to_have_count(2)


def test_rules_are_added_changed_imported_and_exported(browser):
    page = section(browser, "rules")
    rows = page.locator("#rules li")
    page.get_by_label("Site or match pattern").fill("not a site")
    click(page, "Add")
    expect(page.locator("#toast")).to_contain_text("is not a site")
    page.get_by_label("Site or match pattern").fill("https://www.liked.example/some/page")
    click(page, "Add")
    page.get_by_label("Rule for liked.example").select_option("Raise")
    choose_file(page, "Import a list…", "list.txt", b"*://*.spam.example/*\n\n/casino/\n")
    expect(page.locator("main")).to_contain_text("Line 3: /casino/")
    expect(rows).to_have_count(2)
    assert download(page, "Export the rules") == b"*://*.spam.example/*\n@1*://*.liked.example/*\n"
    click(page, "Remove spam.example")
    expect(rows).to_have_count(1)
    click(page, "Remove all rules")
    click(page, "Remove")
    expect(rows).to_have_count(0)


def test_is_it_helping(browser):
    browser.stored.import_searches(compared(3, 1))
    page = section(browser, "helping")
    expect(page.locator("h2").first).to_have_text("Too early to tell")
    browser.stored.import_searches(compared(30, 2))
    page.reload()
    expect(page.locator("h2").first).to_contain_text("Yes")
    expect(page.locator("svg")).to_be_visible()
    page.get_by_role("switch").uncheck()
    wait_for(lambda: not browser.stored.settings.get().compare)


def test_retention_asks_before_it_forgets(browser):
    now = datetime.now(UTC)
    browser.stored.import_searches(search(f"q{n}", time=now - timedelta(days=n)) for n in (5, 50))
    page = section(browser, "settings")
    retention = page.get_by_label("Keep searches")
    retention.select_option("For 30 days")
    click(page, "Cancel")
    expect(retention).to_have_value("0")
    assert len(queries(browser.stored)) == 2
    retention.select_option("For 30 days")
    click(page, "Forget")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert queries(browser.stored) == ["q5"]


def test_words_never_to_record(browser):
    page = section(browser, "settings")
    page.get_by_label("Words never to record").fill("Xylophobia\n\n医院，tax")
    click(page, "Save")
    expect(page.get_by_label("Words never to record")).to_have_value("tax\nxylophobia\n医院")
    for query in ("xylophobia cure", "harmless"):
        search_bing(browser, query, numbered_results(3))
        wait_for(lambda: browser.ask("tab.state", tabId=browser.tab_id())["page"].get("shown"))
    assert [each.query for each in wait_for(browser.searches)] == ["harmless"]


def test_takeout_export_backup_and_restore(browser):
    stored, probe = browser.stored, search("jaguar", results=JAGUAR)
    stored.import_searches(topic_searches(CATS))
    Rules(stored.database).add([Rule("used.example", "block")])
    page = section(browser, "data")
    choose_file(
        page, "Import a file…", "takeout.zip", takeout.as_zip({"a.html": takeout.as_html()})
    )
    expect(page.locator("main")).to_contain_text("Learned from 2 searches.")
    assert len(download(page, "Export the history").splitlines()) == 12

    backup, before = (
        download(page, "Save a backup"),
        (arrange(stored, probe), scores(stored, [probe])),
    )
    stored.forget_all()
    Rules(stored.database).clear()
    choose_file(page, "Restore a backup…", "backup.zip", backup)
    expect(page.locator("main")).to_contain_text("Learned from 12 searches.")
    assert (arrange(stored, probe), scores(stored, [probe])) == before


def test_joining_and_leaving_a_federation(browser, tmp_path):
    with editing_ledger(browser.data_folder) as ledger:
        ledger.entries = [
            Entry(time.time(), "wss://old.example", "00", 20, (), 61_000, 2, "applied")
        ]
    page = section(browser, "federation")
    sent = page.locator("tbody td")
    expect(sent).to_contain_text(["wss://old.example", "61 kB, in a group of 20", "Used"])
    spent = round(epsilon_spent(browser.data_folder), 2)
    expect(page.locator("dd")).to_have_text(["Starter", f"ε {spent:g} / 8"])
    with ServerProcess(tmp_path / "server", "--cohort", 1) as server:
        page.get_by_label("Server address").fill(server.url)
        page.get_by_label("Invitation").fill("wrong")
        click(page, "Join")
        expect(page.locator("#toast")).to_contain_text("invitation")
        page.get_by_label("Invitation").fill(server.invite())
        click(page, "Join")
        expect(page.locator("main")).to_contain_text(f"Member of {server.url}")
        assert violations(page) == []
        click(page, "Leave")
        page.get_by_role("dialog").get_by_role("button", name="Leave").click()
        expect(page.get_by_label("Server address")).to_be_visible()


def test_every_section_is_accessible(browser):
    browser.stored.import_searches(topic_searches(CATS) + topic_searches(BREAD) + compared(3, 1))
    remove_interests(browser.stored, [["bread"]])
    Rules(browser.stored.database).add([Rule("used.example", "block")])
    page = section(browser, "history")
    click(page, "Forget…")
    assert violations(page) == []
    page.keyboard.press("Escape")
    links = page.locator("nav a").all()
    for link in [*links[1:], links[0]]:
        link.press("Enter")
        expect(page.locator("h1")).to_have_text(link.inner_text())
        expect(page.locator("h1")).to_be_focused()
        expect(page.locator("main .card").first).to_be_visible()
        assert violations(page) == []
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Add a SearXNG").click()
    expect(page.locator("#host")).not_to_be_empty()
    assert violations(page) == []
