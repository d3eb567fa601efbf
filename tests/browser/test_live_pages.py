"""Pages that real React and real Svelte keep changing."""

import subprocess
import time
from functools import cache
from pathlib import Path

import pytest

from tests.support.browsers import wait_for
from tests.support.result_pages import titles_on_screen

ADDRESSES = {
    "react": "https://duckduckgo.com/?q=first",
    "svelte": "https://search.brave.com/search?q=first",
}


@cache
def build(framework):
    command = ["node", Path(__file__).parent / "live/build.js", framework]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def named(query, *numbers):
    return [f"{query} {number}" for number in numbers]


def wait_until_showing(browser, titles):
    wait_for(lambda: titles_on_screen(browser, "h2") == titles)


def recorded(browser):
    return [(search["query"], search["order"]) for search in browser.host.searches()]


@pytest.fixture(params=ADDRESSES)
def live(request, scripted):
    """A page that was reordered before its framework started."""
    scripted.goto(scripted.web.serve(ADDRESSES[request.param], build(request.param)))
    wait_until_showing(scripted, named("first", 4, 3, 2, 1, 0))
    wait_for(scripted.host.searches)
    scripted.evaluate("() => { window.served = document.querySelector('h2'); app.hydrate() }")
    yield scripted
    assert scripted.evaluate("() => errors") == []


def test_hydration_and_rebuilding_keep_the_order_and_the_search(live):
    assert live.evaluate("() => served === document.querySelector('h2')")
    live.evaluate("() => app.rebuild()")
    wait_for(lambda: live.evaluate("() => !served.isConnected"))
    assert titles_on_screen(live, "h2") == named("first", 4, 3, 2, 1, 0)

    live.evaluate("""() => {
        window.changes = 0;
        new MutationObserver(records => window.changes += records.length)
            .observe(document, {subtree: true, childList: true, attributes: true});
        document.body.append("A change that sets off another pass");
    }""")
    time.sleep(0.3)
    assert live.evaluate("() => window.changes") == 1
    assert len(live.host.requests("search.rank")) == len(live.host.requests("search.record")) == 1


def test_appended_results_are_ordered_among_themselves(live):
    live.evaluate("() => app.append()")
    wait_until_showing(live, named("first", 4, 3, 2, 1, 0, 7, 6, 5))
    wait_for(lambda: recorded(live) == [("first", [4, 3, 2, 1, 0, 7, 6, 5])])


def test_each_in_page_search_is_recorded_once_and_back_returns_to_it(live):
    steps = {"second": "search", "third": "searchThenSetAddress", "fourth": "search"}
    for query, way in steps.items():
        if query == "fourth":
            live.evaluate("() => app.reuseNodes()")
        live.evaluate(f"query => app.{way}(query)", query)
        wait_until_showing(live, named(query, 4, 3, 2, 1, 0))
        wait_for(lambda: recorded(live)[-1][0] == query)  # noqa: B023
    live.evaluate("() => history.back()")
    wait_until_showing(live, named("third", 4, 3, 2, 1, 0))
    assert recorded(live) == [(query, [4, 3, 2, 1, 0]) for query in ["first", *steps]]
    assert len(live.host.requests("search.rank")) == 4


def test_keyboard_and_screen_reader_follow_the_screen(live):
    live.evaluate("() => document.querySelector('#before').focus()")
    stops = []
    for _ in range(7):
        live.press("Tab")
        stops.append(live.evaluate("() => document.activeElement.textContent"))
    assert stops == ["An ad", *named("first", 4, 3, 2, 1, 0), "After"]
    assert live.spoken_headings() == named("first", 4, 3, 2, 1, 0)
