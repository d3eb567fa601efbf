"""Result pages to serve, and a way to see what a browser shows of them."""

from html import escape
from urllib.parse import quote_plus

from tests.support.browsers import wait_for

BING = "https://www.bing.com/search"

_TITLES_ON_SCREEN = """selector => {
    const shown = [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
    if (!shown.every(e => e.checkVisibility({opacityProperty: true}))) return [];
    const top = e => e.getBoundingClientRect().top;
    return shown.sort((a, b) => top(a) - top(b)).map(e => e.textContent.trim());
}"""


def numbered_results(count, name="Result", start=0):
    return [
        {
            "url": f"https://site{number}.example/{quote_plus(name)}",
            "title": f"{name} {number}",
            "snippet": "Some words about it. " * (1 + number % 4 * 3),
        }
        for number in range(start, start + count)
    ]


def titles(results):
    return [result["title"] for result in results]


def bing_result(result):
    url, title, snippet = (escape(result.get(key, "")) for key in ("url", "title", "snippet"))
    return (
        f'<li class="b_algo"><h2><a href="{url}">{title}</a></h2>'
        f'<div class="b_caption"><p>{snippet}</p></div></li>'
    )


def bing_page(results):
    """With an ad above the results and an answer among them."""
    items = [bing_result(result) for result in results]
    items.insert(2, '<li class="b_ans" id="answer"><h2><a href="/answer">An answer</a></h2></li>')
    return f"""<!doctype html><html lang="en"><title>Search</title>
        <style>body {{font: 14px sans-serif; margin: 20px 120px}} h2 {{font-size: 18px; margin: 0}}
        ol {{list-style: none; width: 600px}} li {{padding: 6px 0}} p {{margin: 0}}</style>
        <main><ol id="b_results">
        <li class="b_ad" id="ad"><h2><a href="https://ad.example/">An ad</a></h2></li>
        {"".join(items)}</ol></main><footer>The end</footer></html>"""


def search_bing(browser, query, results):
    """Load such a page, and return the titles as it comes to show them."""
    browser.goto(browser.web.serve(f"{BING}?q={quote_plus(query)}", bing_page(results)))
    return wait_for(lambda: titles_on_screen(browser))


def titles_on_screen(browser, selector="li.b_algo h2"):
    """Top first; none while any is held."""
    return browser.evaluate(_TITLES_ON_SCREEN, selector)
