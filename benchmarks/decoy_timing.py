"""How long the search box holds a query back, and where it arrives among its decoys.

Run from the checkout: python -m benchmarks.decoy_timing [--browser firefox]
"""

import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import click

from tests.support.browsers import Chromium, Firefox, wait_for
from tests.support.result_pages import BING, bing_page, numbered_results
from tests.support.web import Web

QUERY = "banana bread"
PAGE = bing_page(numbered_results(10))
SUBMIT = """query => {
    document.activeElement.value = query;
    document.activeElement.dispatchEvent(new Event("input"));
    const at = Date.now() + 500;
    setTimeout(() => document.querySelector("form").requestSubmit(), 500);
    return at;
}"""
OPEN = "url => (chrome.tabs.create({url}), Date.now())"
OWN_TAB = "async () => (await chrome.tabs.getCurrent()).id"
CLOSE_RESULTS = """async () => {
    const tabs = await chrome.tabs.query({url: "https://www.bing.com/*"});
    await chrome.tabs.remove(tabs.map(({id}) => id).filter(id => id !== window.kept));
}"""


def search(browser, count, default_engine):
    """Milliseconds from Enter until the engine has the real query, and its place in the burst."""
    arrivals = []

    def answer(request):
        arrivals.append((request.parameters["q"], time.time() * 1000))
        return PAGE

    browser.web.serve(BING, answer)
    if default_engine:
        entered = browser.in_extension(OPEN, f"/search/search.html?q={QUERY}")
    else:
        browser.goto(f"{browser.extension_url}search/search.html")
        wait_for(lambda: browser.evaluate("() => document.activeElement.type === 'search'"))
        entered = browser.evaluate(SUBMIT, QUERY)
    wait_for(lambda: len(arrivals) > count)
    time.sleep(0.5)
    browser.in_extension(CLOSE_RESULTS)
    return dict(arrivals)[QUERY] - entered, list(dict(arrivals)).index(QUERY)


@click.command()
@click.option("--browser", "name", type=click.Choice(["chromium", "firefox"]), default="chromium")
@click.option("--searches", default=60)
@click.option("--default-engine", is_flag=True, help="Open the search box with the query.")
def main(name, searches, default_engine):
    kind = Chromium if name == "chromium" else Firefox
    with (
        tempfile.TemporaryDirectory() as folder,
        Web() as web,
        kind(Path(folder), web, permissions=["history"]) as browser,
    ):
        browser.in_extension(f"() => chrome.storage.local.set({{searchAddress: '{BING}?q='}})")
        browser.goto(f"{browser.extension_url}search/search.html")
        browser.in_extension("async id => void (window.kept = id)", browser.evaluate(OWN_TAB))
        alone = median(search(browser, 0, default_engine)[0] for _ in range(10))
        browser.ask("decoys.change", changes={"enabled": True, "daily_cap": 1000})
        times, places = zip(
            *(search(browser, 3, default_engine) for _ in range(searches)), strict=True
        )
    added = sorted(each - alone for each in times)
    click.echo(f"Without decoys  {alone:.0f} ms to reach the engine")
    click.echo(f"Decoys add      {median(added):.0f} ms at the median, {added[-1]:.0f} ms at most")
    click.echo(f"Arrival place   {dict(sorted(Counter(place + 1 for place in places).items()))}")


if __name__ == "__main__":
    main()
