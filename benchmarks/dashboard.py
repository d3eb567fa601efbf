"""How long the dashboard takes to open and to search, in Chromium, with the host running.

Run `python -m benchmarks.dashboard DATA_FOLDER`. The folder's history is copied, not changed.
Each time runs from the navigation or keystroke to the frame that shows the answer.
"""

import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from fedps_host.history.store import History
from fedps_host.storage.database import DATABASE_FILE, Database
from tests.support.browsers import Chromium
from tests.support.web import Web

_REPEATS = 9
_PROBE = """window.shown = selector => new Promise(resolve => {
    new MutationObserver((_, observer) => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, {subtree: true, childList: true});
});
window.opened = shown("main .card");"""
_TYPE = """async text => {
    const box = document.querySelector("input[type=search]");
    const [start, done] = [performance.now(), shown("#days > *")];
    box.value = text;
    box.dispatchEvent(new Event("input"));
    return await done - start;
}"""


class DashboardTimes(NamedTuple):
    """Medians."""

    searches: int
    open_ms: float
    search_found_ms: float
    """For the newest search's first word."""
    search_missing_ms: float
    """For two Chinese characters that no search has, so that all are read: the slowest case."""
    open_interests_ms: float


def measure(data_folder: Path) -> DashboardTimes:
    with tempfile.TemporaryDirectory() as scratch, Web() as web:
        browser = Chromium(Path(scratch), web)
        for file in data_folder.glob(f"{DATABASE_FILE}*"):
            shutil.copy(file, browser.data_folder)
        history = History(Database(browser.data_folder))
        word = next(history.between(newest_first=True)).search.query.split()[0]
        with browser:
            page = browser.page
            page.add_init_script(_PROBE)

            def open_section(name: str) -> float:
                page.goto("about:blank")
                page.goto(f"{browser.extension_url}dashboard/dashboard.html#{name}")
                return float(page.evaluate("opened"))

            rounds = [
                (
                    open_section("history"),
                    page.evaluate(_TYPE, word),
                    page.evaluate(_TYPE, "龘靐"),
                    open_section("interests"),
                )
                for _ in range(_REPEATS)
            ]
        medians = (round(statistics.median(times), 1) for times in zip(*rounds, strict=True))
        return DashboardTimes(history.count(), *medians)


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))._asdict(), indent=2))
