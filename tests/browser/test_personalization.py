"""The whole job, from page to host and back, with nothing scripted."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from tests.support.browsers import Chromium, Firefox, wait_for
from tests.support.result_pages import numbered_results, search_bing, titles
from tests.support.searches import write_log
from tests.support.topics import ambiguous_search, history_about


@pytest.mark.parametrize("kind", [Chromium, Firefox], ids=["chromium", "firefox"])
def test_a_result_clicked_on_two_earlier_days_comes_first_after_a_restart(kind, tmp_path, web):
    results = numbered_results(10)
    browser = kind(tmp_path / "a path with spaces and ü and 中文", web)
    with browser:
        assert search_bing(browser, "bus timetable", results) == titles(results)
        browser.click("a[href*=site6]")
        (clicked,) = wait_for(lambda: [search for search in browser.searches() if search.clicks])
        assert (clicked.order, clicked.clicks) == (list(range(10)), [6])

    # The browser's own record of the click, moved to two earlier days.
    earlier = [
        msgspec.structs.replace(clicked, id=None, time=clicked.time - timedelta(days=days))
        for days in (5, 2)
    ]
    browser.fedps("history", "forget", "--all")
    browser.fedps("history", "import", write_log(tmp_path / "earlier.jsonl", earlier))
    with browser:
        assert search_bing(browser, "bus timetable", results)[0] == "Result 6"
        wait_for(lambda: len(browser.searches()) == 3)
    if kind is Firefox:  # It is slow to start, and has been restarted once.
        return
    with browser:
        assert search_bing(browser, "bus timetable", results)[0] == "Result 6"
        assert [search.order[0] for search in browser.searches()[:3]] == [0, 0, 6]


@pytest.mark.parametrize("topic", ["cars", "wildlife"])
def test_jaguar_follows_the_users_interest(chromium, tmp_path, topic):
    times = [datetime.now(UTC) - timedelta(days=8 - day) for day in range(8)]
    chromium.fedps("history", "forget", "--all")
    log = write_log(tmp_path / "log.jsonl", history_about(topic, times=times))
    chromium.fedps("history", "import", log)
    search, fitting = ambiguous_search("jaguar", topic)
    shown = search_bing(chromium, "jaguar", msgspec.to_builtins(search.results))
    assert shown[0] in {search.results[index].title for index in fitting}
    wait_for(lambda: len(chromium.searches()) == 9)
