"""How much later a result page shows in Chromium with fedps, and whether anything shifts.

Run `python -m benchmarks.page_delay [FOLDER]`. FOLDER holds saved result pages, as ENGINE/NAME.html
beside a NAME.json with its `url` and `results`. Without one, a plain generated page stands in.

Each page is loaded in turn under its engine's address and under one where the extension does not
run. The delay is the difference in time to the first frame that shows the engine's first result.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from tests.support.browsers import Chromium, wait_for
from tests.support.result_pages import BING, bing_page, numbered_results
from tests.support.web import Response, Web

_TITLES = {"google": ".yuRUbf h3", "bing": "li.b_algo h2", "duckduckgo": "[data-layout=organic] h2"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_PROBE = """<script>
window.probe = {shift: 0, held: 0};
new PerformanceObserver(list => list.getEntries().forEach(entry => probe.shift += entry.value))
    .observe({type: "layout-shift", buffered: true});
let heldSince;
new MutationObserver(() => {
    if (document.querySelector("[data-fedps-held]")) heldSince ??= performance.now();
    else if (heldSince && !probe.held) probe.held = performance.now() - heldSince;
}).observe(document, {subtree: true, attributeFilter: ["data-fedps-held"]});
for (const [name, text] of Object.entries(WANTED)) requestAnimationFrame(function frame() {
    const title = [...document.querySelectorAll(TITLE)].find(node =>
        node.textContent.replace(/\\s+/g, " ").includes(text));
    if (!title || title.closest("[data-fedps-held]")) return requestAnimationFrame(frame);
    const start = performance.getEntriesByType("navigation")[0].responseStart;
    scheduler.postTask(() => probe[name] = performance.now() - start, {priority: "user-blocking"});
});
</script>"""


class PageDelay(NamedTuple):
    delay_ms: float
    """The median, over all pairs of loads."""
    baseline_ms: float
    """The median time to that frame without the extension."""
    last_delay_ms: float
    """The same delay for the last result. Alone, a browser paints a list while it is parsed."""
    held_ms: float
    """The median time for which results were hidden, much of it before the page could paint."""
    layout_shift: float
    """The median added to cumulative layout shift, over all pairs of loads."""
    mean_shift: float
    baseline_mean_shift: float
    """Large pages shift by themselves as they are parsed, by a different amount each time."""
    reordered_share: float
    loads: int


def measure(saved_pages: Path | None = None, loads_per_page: int = 8) -> PageDelay:
    pairs = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        Web() as web,
        Chromium(Path(scratch), web, patient=False) as browser,
    ):
        for url, title, first, last, html in _pages(saved_pages):
            wanted = json.dumps({"shown": first, "last": last})
            probe = _PROBE.replace("TITLE", json.dumps(title)).replace("WANTED", wanted)
            start = html.index(">") + 1  # After the doctype.
            page = Response(
                html[:start] + probe + html[start:], headers={"Content-Security-Policy": _POLICY}
            )
            plain = urlsplit(url)._replace(netloc="baseline.example").geturl()
            web.serve(url, page)
            web.serve(plain, page)
            _teach_a_reordering(browser, url)
            pairs += [(_load(browser, plain), _load(browser, url)) for _ in range(loads_per_page)]
    return PageDelay(
        delay_ms=statistics.median(ours["shown"] - base["shown"] for base, ours in pairs),
        baseline_ms=statistics.median(base["shown"] for base, _ in pairs),
        last_delay_ms=statistics.median(ours["last"] - base["last"] for base, ours in pairs),
        held_ms=statistics.median(ours["held"] for _, ours in pairs),
        layout_shift=statistics.median(ours["shift"] - base["shift"] for base, ours in pairs),
        mean_shift=statistics.mean(ours["shift"] for _, ours in pairs),
        baseline_mean_shift=statistics.mean(base["shift"] for base, _ in pairs),
        reordered_share=statistics.mean(ours["reordered"] for _, ours in pairs),
        loads=len(pairs),
    )


def _pages(folder: Path | None) -> Iterator[tuple[str, str, str, str, str]]:
    """Each page's address, a selector for its titles, the first and last title, and its HTML."""
    if folder is None:
        yield f"{BING}?q=query", _TITLES["bing"], "", "", bing_page(numbered_results(10))
        return
    for engine, title in _TITLES.items():
        for file in sorted((folder / engine).glob("*.json")):
            about = json.loads(file.read_text())
            # Where every link is the same, no history could reorder the page.
            unfit = ("legacy_layout", "urls_scrubbed_upstream", "derived", "reveal_css")
            if about["results"] and not any(map(about.get, unfit)):
                first, last = (about["results"][end]["title"] for end in (0, -1))
                yield about["url"], title, first, last, file.with_suffix(".html").read_text()


def _teach_a_reordering(browser: Chromium, url: str) -> None:
    """Loads the page once, and gives its fifth result clicks on earlier days."""
    held = len(browser.searches())
    browser.goto(url)
    search: Search = wait_for(lambda: browser.searches()[held:])[0]
    personalizer = Personalizer(browser.data_folder)
    personalizer.import_searches(
        replace(search, id=None, clicks=[4], order=None, time=datetime.now(UTC) - timedelta(days))
        for days in range(1, 9)
    )
    personalizer.database.close()


def _load(browser: Chromium, url: str) -> dict[str, float]:
    browser.goto(url)
    time.sleep(0.25)  # Asking the page sooner would disturb it.
    wait_for(lambda: browser.evaluate("() => probe.shown && probe.last"))
    figures: dict[str, float] = browser.evaluate(
        "() => ({...probe, reordered: +!!document.querySelector('[data-fedps-moved]')})"
    )
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(*map(Path, sys.argv[1:2]))._asdict(), indent=2))
