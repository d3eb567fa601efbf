"""Every engine's page is read exactly, and reordered with nothing else moving."""

import json
from pathlib import Path

import pytest

from fedps_host.history.links import address, unwrap
from tests.support.browsers import wait_for
from tests.support.web import Response

OWN_PAGES = Path(__file__).parent / "pages"
SAVED_ENGINES = """baidu bing brave duckduckgo duckduckgo-html duckduckgo-lite ecosia google kagi
    mojeek sogou startpage yahoo yandex""".split()  # noqa: SIM905

# Remembers each link's place, or tells how the places differ from those remembered.
_COMPARE_LAYOUT = """() => {
    const results = [...document.querySelectorAll("[data-fedps-moved]")]
        .map(e => e.closest("tr") ?? e);
    const box = e => e.getBoundingClientRect();
    const links = [...document.querySelectorAll("a[href], [type=submit]")]
        .filter(link => link.checkVisibility());
    const now = new Map(links.map(link => [link, box(link)]));
    if (results.length) {
        const others = links.filter(link => !results.some(result => result.contains(link)));
        window.reordered = {now, others, results, height: document.body.scrollHeight};
        return results.sort((a, b) => box(a).top - box(b).top).map(e => e.textContent);
    }
    const {others, results: moved, now: before, height} = window.reordered;
    const movedAbove = (link, boxes) => moved.filter(result => {
        const first = [...result.querySelectorAll("a")].find(a => boxes.has(a));
        return first && boxes.get(first).top < boxes.get(link).top;
    }).length;
    const left = Math.min(...moved.map(e => box(e).left));
    const right = Math.max(...moved.map(e => box(e).right));
    const displaced = others.filter(link => {
        const {left: x, width} = now.get(link);
        const inColumn = width && x >= left && x < right;
        return Math.abs(x - before.get(link).left) > 8
            || (inColumn && movedAbove(link, now) !== movedAbove(link, before));
    });
    return {
        displaced: displaced.map(link => link.textContent),
        linksLost: now.size - before.size,
        growth: height - document.body.scrollHeight,
    };
}"""


def current_pages(folder):
    for file in sorted(folder.glob("*.json")):
        expected = json.loads(file.read_text())
        if not expected.get("legacy_layout"):
            yield file.with_suffix(".html"), expected


def open_page(browser, file, expected):
    """The policy keeps a saved page from loading or running anything."""
    style = expected.get("reveal_css", "") + "* {content-visibility: visible !important}"
    html = f"{file.read_text()}<style>{style}</style>"
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    browser.goto(browser.web.serve(expected["url"], Response(html, headers=policy)))


def squeezed(text):
    return "".join(text.split())


def check_results(results, expected):
    optional = {result["url"] for result in expected.get("excluded_borderline", [])}
    results = [result for result in results if unwrap(result["url"]) not in optional]
    wanted = expected["results"]
    assert [squeezed(one["title"]) for one in results] == [squeezed(one["title"]) for one in wanted]
    for result, want in zip(results, wanted, strict=True):
        if want["url"] is None:
            assert address(result["url"]) == (address(want["host"]).site, None)
        else:
            assert unwrap(result["url"]).rstrip("/") == want["url"].rstrip("/")
        assert result["snippet"] == want.get("snippet", result["snippet"])


def check_page(browser, file, expected):
    """The host reverses the list."""
    browser.host.reset()
    open_page(browser, file, expected)
    if not expected["results"]:
        assert not browser.evaluate("() => document.querySelector('[data-fedps-held]')")
        assert not browser.host.requests("search.rank")
        if "tn=news" not in expected["url"]:
            find = "id => fedpsEngines.find(engine => engine.id === id).empty"
            empty = browser.in_extension(find, expected["engine"])
            assert browser.evaluate("empty => !!document.querySelector(empty)", empty)
        return
    count = len(expected["results"])
    (search,) = wait_for(lambda: [s for s in browser.host.searches() if len(s["order"]) >= count])
    assert (search["engine"], search["query"]) == (expected["engine"], expected["query"])
    assert search["first_rank"] == 0
    check_results(search["results"], expected)
    assert sum(bool(result["snippet"]) for result in search["results"]) >= count * 0.8

    moved = [index for place, index in enumerate(search["order"]) if index != place]
    on_screen = browser.evaluate(_COMPARE_LAYOUT)
    assert len(on_screen) == len(moved) >= count - 2
    for text, index in zip(on_screen, moved, strict=True):
        assert squeezed(search["results"][index]["title"]) in squeezed(text)

    tell = "tab => chrome.tabs.sendMessage(tab, {type: 'view.engineOrder', request: {}})"
    browser.in_extension(tell, browser.tab_id())
    difference = browser.evaluate(_COMPARE_LAYOUT)
    assert (difference["displaced"], difference["linksLost"]) == ([], 0)
    assert abs(difference["growth"]) <= 48
    wait_for(lambda: browser.host.searches()[0]["order"] == sorted(search["order"]))


def test_every_engine_has_a_page(scripted):
    engines = scripted.in_extension("() => fedpsEngines.map(engine => engine.id)")
    assert set(engines) == {expected["engine"] for _, expected in current_pages(OWN_PAGES)}


@pytest.mark.parametrize("name", sorted({file.stem for file in OWN_PAGES.iterdir()} - {"searxng"}))
def test_own_page(scripted, name):
    file = OWN_PAGES / f"{name}.html"
    check_page(scripted, file, json.loads(file.with_suffix(".json").read_text()))


@pytest.mark.parametrize("engine", SAVED_ENGINES)
def test_saved_pages(scripted, shared, engine, subtests):
    pages = list(current_pages(shared / "pages" / engine))
    assert pages
    for file, expected in pages:
        with subtests.test(file.stem):
            check_page(scripted, file, expected)


@pytest.mark.parametrize("engine", ["google", "bing", "duckduckgo"])
def test_the_real_host_records_saved_pages_in_the_engines_order(chromium, shared, engine):
    for file, expected in current_pages(shared / "pages" / engine):
        if count := len(expected["results"]):
            held = len(chromium.searches())
            open_page(chromium, file, expected)
            (search,) = wait_for(
                lambda: [s for s in chromium.searches()[held:] if len(s.results) >= count]  # noqa: B023
            )
            fields = ("url", "title", "snippet")
            check_results(
                [{f: getattr(one, f) for f in fields} for one in search.results], expected
            )
            assert search.order == list(range(len(search.results)))
