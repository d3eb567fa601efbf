"""What happens on one result page, in both browsers."""

import threading
import time

import pytest

from tests.support.browsers import wait_for
from tests.support.result_pages import (
    BING,
    bing_page,
    bing_result,
    numbered_results,
    search_bing,
    titles,
    titles_on_screen,
)
from tests.support.web import Response

RESULTS = numbered_results(6)
ENGINE_ORDER, REVERSED = titles(RESULTS), titles(RESULTS)[::-1]
NOTICE = "document.querySelector('fedps-notice').shadowRoot"


def latest(browser):
    (search,) = wait_for(browser.host.searches)
    return search


def link(number):
    return f"a[href*=site{number}]"


def press_in_notice(browser, text):
    find = f"[...{NOTICE}.querySelectorAll('button')].find(button => button.textContent === text)"
    browser.evaluate(f"text => {find}.focus()", text)
    browser.press("Enter")


def test_ads_and_answers_keep_their_places(scripted):
    search_bing(scripted, "query", RESULTS)
    expected = ["An ad", *REVERSED[:2], "An answer", *REVERSED[2:]]
    assert titles_on_screen(scripted, "h2") == scripted.spoken_headings() == expected


def test_one_click_on_a_mark_restores_the_engines_order(scripted):
    search_bing(scripted, "query", RESULTS)
    box = scripted.evaluate(
        "() => document.querySelector('[data-fedps-moved=up]').getBoundingClientRect().toJSON()"
    )
    scripted.click_at(box["left"] - 11, box["top"] + 18)
    assert titles_on_screen(scripted) == ENGINE_ORDER
    wait_for(lambda: latest(scripted)["order"] == [0, 1, 2, 3, 4, 5])
    assert latest(scripted)["clicks"] == []
    press_in_notice(scripted, "Show my order")
    assert titles_on_screen(scripted) == REVERSED


def test_blocked_results_are_counted_and_can_be_shown(scripted):
    scripted.host.behave(blocked=[0, 1])
    assert search_bing(scripted, "query", RESULTS) == REVERSED[:4]
    assert latest(scripted)["order"] == [5, 4, 3, 2]
    assert "2 blocked" in scripted.evaluate(f"() => {NOTICE}.textContent")
    press_in_notice(scripted, "Show blocked")
    assert titles_on_screen(scripted) == REVERSED


def test_every_way_of_opening_counts_but_not_a_scripts(scripted):
    search_bing(scripted, "query", RESULTS)
    scripted.evaluate("""() => {
        for (const type of ["click", "auxclick"]) addEventListener(type, e => e.preventDefault());
        document.querySelector("a[href*=site0]").click();
    }""")
    scripted.click("#ad a")
    scripted.click(link(1))
    scripted.click(link(2), button="middle")
    scripted.click(link(3), modifier="Control")
    scripted.evaluate("link => document.querySelector(link).focus()", link(4))
    scripted.press("Enter")
    wait_for(lambda: latest(scripted)["clicks"] == [1, 2, 3, 4])


def test_a_tab_opened_from_a_results_menu_is_a_click(scripted):
    search_bing(scripted, "query", RESULTS)
    latest(scripted)
    scripted.evaluate("() => addEventListener('contextmenu', e => e.preventDefault())")
    scripted.click(link(2), button="right")
    # No test can reach the browser's own menu, so a script opens the tab.
    scripted.evaluate("() => void (window.opened = open('about:blank'))")
    wait_for(lambda: latest(scripted)["clicks"] == [2])
    scripted.evaluate("() => opened.close()")


@pytest.mark.parametrize("cached", [True, False], ids=["back-forward cache", "loaded again"])
def test_going_back_is_the_same_search_in_the_same_order(scripted, cached):
    # Like Bing's, these links differ at each load.
    # A no-store page that sets a cookie stays out of the cache.
    def page(_):
        token = time.monotonic_ns()
        html = bing_page([result | {"url": f"{result['url']}?{token}"} for result in RESULTS])
        cookie = "" if cached else f"document.cookie = 'load={token}';"
        return Response(
            f"{html}<script>{cookie} onpageshow = e => window.restored = e.persisted</script>",
            headers={} if cached else {"Cache-Control": "no-store"},
        )

    scripted.goto(scripted.web.serve(f"{BING}?q=back", page))
    wait_for(lambda: titles_on_screen(scripted) == REVERSED)
    scripted.leave_and_return(link(2))
    wait_for(lambda: titles_on_screen(scripted) == REVERSED)
    assert scripted.evaluate("() => window.restored") is cached
    wait_for(lambda: scripted.ask("tab.state", tabId=scripted.tab_id())["page"]["kind"] == "search")
    scripted.evaluate("() => addEventListener('click', e => e.preventDefault())")
    scripted.click(link(4))
    wait_for(lambda: latest(scripted)["clicks"] == [2, 4])
    assert len(scripted.host.requests("search.rank")) == 1


def test_page_two_knows_its_offset(scripted):
    scripted.goto(scripted.web.serve(f"{BING}?q=query&first=11", bing_page(RESULTS)))
    assert latest(scripted)["first_rank"] == 10


def test_what_was_seen_of_a_slowly_arriving_page_stays_put(scripted):
    head, tail = bing_page(RESULTS).split(bing_result(RESULTS[4]))
    seen = threading.Event()

    def parts():
        yield head + " " * 2000
        seen.wait(20)
        yield bing_result(RESULTS[4]) + tail

    def finish():
        wait_for(scripted.host.searches)
        seen.set()

    threading.Thread(target=finish, daemon=True).start()
    scripted.goto(scripted.web.serve(f"{BING}?q=slow", Response(parts())))
    wait_for(lambda: len(latest(scripted)["order"]) == 6)
    first, last = scripted.host.requests("search.record")[0]["order"], latest(scripted)["order"]
    assert 1 < len(first) < 6
    assert last[: len(first)] == first == sorted(first, reverse=True)
    assert titles_on_screen(scripted) == [ENGINE_ORDER[index] for index in last]


def test_results_that_come_after_the_load_are_found(scripted):
    scripted.goto(scripted.web.serve(f"{BING}?q=late", bing_page([])))
    add = "html => document.querySelector('ol').insertAdjacentHTML('beforeend', html)"
    scripted.evaluate(add, "".join(map(bing_result, RESULTS)))
    wait_for(lambda: titles_on_screen(scripted) == REVERSED)


def test_two_layouts_on_one_page_are_both_read(scripted):
    new = '<div data-rpos><div data-snhf><a href="https://a.example/"><h3>New</h3></a></div></div>'
    old = '<div class="g"><div class="yuRUbf"><a href="https://b.example/"><h3>Old</h3></a></div></div>'
    page = f'<div id="rso"><div data-rpos>{new}{old}</div></div>'
    scripted.goto(scripted.web.serve("https://www.google.de/search?q=layouts", page))
    assert titles(latest(scripted)["results"]) == ["New", "Old"]
    assert titles_on_screen(scripted, "h3") == ["Old", "New"]


def test_a_page_cannot_probe_the_history_with_endless_lists(scripted):
    search_bing(scripted, "query", RESULTS)
    replace = """html => {
        history.pushState(null, "", "?q=" + Math.random());
        document.querySelector("ol").innerHTML = html;
    }"""
    for number in range(16):
        results = numbered_results(3, f"Probe {number}")
        scripted.evaluate(replace, "".join(map(bing_result, results)))
        shown = wait_for(lambda: titles_on_screen(scripted))
    assert shown == titles(results)
    assert len(scripted.host.requests("search.rank")) == 12


def test_other_tabs_are_left_alone(scripted):
    result = '<div class="g"><div class="yuRUbf"><a href="https://{0}.example/"><h3>{0}</h3></a></div></div>'
    page = f'<div id="rso">{result.format("a")}{result.format("b")}</div>'
    for tab in ("tbm=nws", "udm=2", "udm=14"):
        scripted.goto(scripted.web.serve(f"https://www.google.com/search?q={tab}&{tab}", page))
    assert latest(scripted)["query"] == "udm=14"


def test_an_unreadable_page_is_untouched_and_the_icon_says_so(scripted):
    body = '<ol id="b_results"><li class="redesigned"><a href="https://a.example/">A</a></li></ol>'
    scripted.goto(scripted.web.serve(f"{BING}?q=redesign", body))
    wait_for(lambda: scripted.toolbar()[0] == "?")
    assert "could not read" in scripted.toolbar()[1]
    assert scripted.evaluate("() => document.body.innerHTML") == body
    assert search_bing(scripted, "query", RESULTS) == REVERSED
    wait_for(lambda: scripted.toolbar() == ["", "fedps"])


def test_results_are_never_seen_before_they_move(scripted):
    watch = """<script>
        window.sights = new Set();
        requestAnimationFrame(function frame() {
            const seen = [...document.querySelectorAll("h2")]
                .filter(title => title.checkVisibility({opacityProperty: true}));
            if (seen.length) sights.add(seen.map(title => title.textContent).join());
            requestAnimationFrame(frame);
        });
    </script>"""
    scripted.host.behave(delay=0.3)
    scripted.goto(scripted.web.serve(f"{BING}?q=watched", bing_page(RESULTS) + watch))
    final = ",".join(["An ad", *REVERSED[:2], "An answer", *REVERSED[2:]])
    wait_for(lambda: final in scripted.evaluate("() => [...sights]"))
    assert set(scripted.evaluate("() => [...sights]")) <= {"An ad", final}


def test_the_popup_is_told_what_the_tab_shows(scripted):
    search_bing(scripted, "query", RESULTS)
    tab = scripted.tab_id()
    shown = wait_for(lambda: scripted.ask("tab.state", tabId=tab)["page"].get("shown"))
    assert shown["search"]["order"] == [5, 4, 3, 2, 1, 0]
    scripted.goto("https://elsewhere.example/")
    wait_for(lambda: scripted.ask("tab.state", tabId=tab)["page"] == {"kind": "none"})
