"""Real browsers, the real host, and an engine on loopback."""

import json
import time
from urllib.parse import quote_plus

import pytest

from fedps_host.decoys.dispatcher import Dispatcher
from fedps_host.personalizer import Personalizer
from tests.support.browsers import Chromium, Firefox, wait_for
from tests.support.result_pages import BING, bing_page, numbered_results, search_bing
from tests.support.web import Response, Web

RESULTS = numbered_results(4)
PAGE = bing_page(RESULTS)
# A loaded machine would miss the deadline at random, and no test can wait out the real delays.
QUICKER = [
    ("sending.js", "LAST_TURN_MS = 220", "LAST_TURN_MS = 20000"),
    ("sending.js", "after_ms);\n    const allowed", "after_ms / 100);\n    const allowed"),
    ("tab.js", "SHORTEST_STAY_MS = 2000", "SHORTEST_STAY_MS = 50"),
    ("tab.js", "LONGEST_STAY_MS = 8000", "LONGEST_STAY_MS = 100"),
]


class Searcher:
    def __init__(self, browser, model):
        self.browser, self.web = browser, browser.web
        self.personalizer = Personalizer(browser.data_folder, model)
        self.dispatcher = Dispatcher(self.personalizer)

    def reset(self):
        self.browser.goto("about:blank")
        self.personalizer.forget_all()
        self.personalizer.database.execute("DELETE FROM state WHERE name GLOB 'decoy*'")
        self.change(enabled=True)
        self.web.serve(BING, PAGE)
        self.web.requests.clear()
        self.choose(f"{BING}?q=")
        self.browser.in_extension("() => chrome.history.deleteAll()")

    def change(self, **changes):
        self.browser.ask("decoys.change", changes=changes)

    def choose(self, address):
        script = "searchAddress => chrome.storage.local.set({searchAddress})"
        self.browser.in_extension(script, address)

    def search_together(self, query):
        """Types into the search box, and returns the searches that the engine received."""
        self.browser.goto(f"{self.browser.extension_url}search/search.html")
        wait_for(lambda: self.browser.evaluate("() => document.activeElement.type === 'search'"))
        self.browser.evaluate("query => void (document.activeElement.value = query)", query)
        return self.outcome(query, lambda: self.browser.press("Enter"))

    def outcome(self, query, action):
        """Waits until the decoys' tabs have closed, and then closes any other new one."""
        before, listed, tabs = len(self.received()), len(self.listed()), self.tabs()
        action()
        wait_for(lambda: query in self.queries()[before:])
        wait_for(lambda: len(self.queries()[before:]) == 1 + len(self.listed()) - listed)
        wait_for(lambda: query in [search.query for search in self.browser.searches()])
        wait_for(lambda: len(self.tabs()) <= len(tabs) + (len(self.listed()) > listed))
        opened = list(self.tabs().keys() - tabs.keys())
        assert all(self.tabs()[tab]["url"] == address(query) for tab in opened)
        self.browser.in_extension("tabs => chrome.tabs.remove(tabs)", opened)
        return self.queries()[before:]

    def received(self):
        return [request for request in self.web.requests if "/search?" in request.url]

    def queries(self):
        return [request.parameters["q"] for request in self.received()]

    def tabs(self):
        return {tab["id"]: tab for tab in self.browser.in_extension("() => chrome.tabs.query({})")}

    def history(self):
        """How often the browser remembers each search of the web."""
        script = """async () => Promise.all((await chrome.history.search({text: "", startTime: 0}))
            .map(async ({url}) => [url, (await chrome.history.getVisits({url})).length]))"""
        visits = self.browser.in_extension(script)
        return {url: count for url, count in visits if url.startswith("https:")}

    def listed(self):
        return [decoy.query for decoy in self.dispatcher.store.sent()]


def address(query):
    return f"{BING}?q={quote_plus(query)}"


def start(kind, folders, model):
    with Web() as web:
        browser = kind(folders.mktemp("decoys"), web, permissions=["history"])
        for name, old, new in QUICKER:
            file = browser.installation.extension / "background/decoys" / name
            assert old in file.read_text()
            file.write_text(file.read_text().replace(old, new))
        with browser:
            yield Searcher(browser, model)


@pytest.fixture(scope="module")
def _chromium(tmp_path_factory, model):
    yield from start(Chromium, tmp_path_factory, model)


@pytest.fixture(scope="module")
def _firefox(tmp_path_factory, model):
    yield from start(Firefox, tmp_path_factory, model)


@pytest.fixture
def user(request):
    """In Chromium unless parametrized, with decoys on."""
    searcher = request.getfixturevalue(f"_{getattr(request, 'param', 'chromium')}")
    searcher.reset()
    return searcher


in_both = pytest.mark.parametrize("user", ["chromium", "firefox"], indirect=True)


def test_nothing_is_sent_before_a_yes_on_the_welcome_page(user):
    user.personalizer.database.execute("DELETE FROM state WHERE name = 'decoy_settings'")
    assert user.search_together("banana bread") == ["banana bread"]
    search_bing(user.browser, "tax refund", RESULTS)
    wait_for(lambda: len(user.browser.searches()) == 2)
    time.sleep(1)
    assert user.queries() == ["banana bread", "tax refund"]

    user.browser.goto(f"{user.browser.extension_url}welcome/welcome.html")
    user.browser.page.get_by_role("switch", name="Send decoys").check()
    wait_for(lambda: user.dispatcher.status().settings.enabled)
    assert len(user.search_together("banana bread")) == 4


@in_both
def test_decoys_look_like_the_real_request_and_leave_no_trace(user):
    query = "zanzibar villas"
    user.browser.in_extension(
        """() => chrome.tabs.onCreated.addListener(
            ({active}) => void (window.opened ??= []).push(active))"""
    )
    decoys = set(user.search_together(query)) - {query}
    assert len(decoys) == 3 and decoys == set(user.listed())
    [real] = [request for request in user.received() if request.parameters["q"] == query]
    for request in user.received():
        assert request.headers == real.headers
        assert request is real or "zanzibar" not in str(request)
    assert sum(user.browser.in_extension("() => window.opened")) <= 1  # The real one.
    wait_for(lambda: user.history() == {address(query): 1})
    assert [search.query for search in wait_for(user.browser.searches)] == [query]
    assert not [request for request in user.web.requests if ".example" in request.url]
    assert user.dispatcher.status().used_today == 3


def test_the_real_query_leaves_in_shuffled_order(user):
    user.change(count=1)
    places = set()
    for _ in range(25):
        user.personalizer.forget_all()
        places.add(user.search_together("banana bread").index("banana bread"))
        if len(places) == 2:
            break
    assert places == {0, 1}


def test_a_search_typed_at_the_engine_is_followed_by_its_decoys(user):
    tabs = len(user.tabs())
    user.browser.goto("https://cn.bing.com/")
    user.browser.goto(user.web.serve("https://cn.bing.com/search?q=羽绒服&pq=羽绒服", PAGE))
    wait_for(lambda: len(user.queries()) == 4 and len(user.tabs()) == tabs)
    for request in user.received()[1:]:
        assert request.url.startswith("https://cn.bing.com/search?q=")
        assert list(request.parameters) == ["q"] and "referer" not in request.headers
        assert not request.parameters["q"].isascii() and request.parameters["q"] != "羽绒服"
    assert len(user.browser.searches()) == 1


def test_a_busy_host_does_not_hold_the_real_query_back(user):
    tabs = len(user.tabs())
    user.browser.goto(f"{user.browser.extension_url}search/search.html")
    # Dated back, so that of the lengthened deadline only the usual part is left.
    ask = """() => void chrome.runtime.sendMessage({type: "searchbox.search",
        request: {query: "banana bread", started: Date.now() - 19780, disposable: false}})"""
    with user.personalizer.database.writing():
        user.browser.evaluate(ask)
        assert wait_for(user.queries) == ["banana bread"]
    wait_for(lambda: len(user.queries()) == 4 and len(user.tabs()) == tabs)
    wait_for(user.browser.searches)
    assert user.dispatcher.status().used_today == 3


def test_the_cap_stops_decoys_but_not_the_search(user):
    user.change(daily_cap=4)
    assert len(user.search_together("banana bread")) == 4
    assert user.search_together("tax refund") == ["tax refund"]


@pytest.mark.parametrize(
    "user, answer",
    [
        ("chromium", Response("Slow down", 429)),
        ("chromium", Response("<form id=captcha-form>Are you a robot?</form>")),
        ("chromium", Response("", 302, {"Location": "https://checkpoint.test/verify"})),
        ("firefox", Response("Slow down", 429)),
    ],
    ids=["rate limit", "captcha", "another site", "firefox"],
    indirect=["user"],
)
def test_a_challenge_stops_decoys_to_that_engine_and_the_user_is_told(user, answer):
    user.change(count=1)
    user.web.serve(BING, lambda request: PAGE if "banana" in request.url else answer)
    assert len(user.search_together("banana bread")) == 2
    assert list(user.dispatcher.status().resting) == ["bing"]
    wait_for(lambda: user.history() == {address("banana bread"): 1})
    assert user.search_together("banana cake") == ["banana cake"]
    badge, title = wait_for(lambda: (bar := user.browser.toolbar())[0] and bar)
    assert badge == "!" and "Bing" in title


@in_both
def test_an_earlier_real_visit_to_a_decoys_address_stays(user):
    user.change(enabled=False, count=1)
    [decoy] = user.dispatcher.imitate("banana bread").decoys
    search_bing(user.browser, decoy.text, RESULTS)
    wait_for(lambda: user.browser.searches() and user.history())
    visits = "url => chrome.history.getVisits({url})"
    [visit] = user.browser.in_extension(visits, address(decoy.text))
    user.change(enabled=True)
    assert decoy.text in user.search_together("banana bread")
    wait_for(lambda: user.history() == {address(decoy.text): 1, address("banana bread"): 1})
    [left] = user.browser.in_extension(visits, address(decoy.text))
    assert left["visitTime"] == visit["visitTime"]


def test_a_decoy_left_open_is_cleared_when_the_browser_starts(user):
    tabs = len(user.tabs())
    user.browser.goto(address("banana bread").replace("/search", "/elsewhere"))
    [decoy, *_] = user.dispatcher.plan("banana bread", "bing", together=True).decoys
    user.web.serve(BING, "<title>Still loading</title>")
    user.browser.in_extension("url => chrome.tabs.create({url})", address(decoy.query))
    wait_for(lambda: len(user.history()) == 2)
    user.browser.context.service_workers[0].evaluate("chrome.runtime.onStartup.dispatch()")
    wait_for(lambda: len(user.tabs()) == tabs and address(decoy.query) not in user.history())
    assert len(user.history()) == 1


def test_none_go_to_an_engine_that_charges(user):
    page = '<main><div class="search-result"><a class="__sri_title_link" href="https://a.example">A'
    user.choose(user.web.serve("https://kagi.com/search?q=", page))
    assert user.search_together("banana bread") == ["banana bread"]


def test_the_search_box_says_when_it_cannot_imitate(user):
    page = user.browser.page
    page.goto(f"{user.browser.extension_url}search/search.html")
    page.get_by_role("searchbox").fill("погода в москве")
    page.get_by_text("only English and Simplified Chinese").wait_for()


def test_as_the_default_engine_the_search_box_takes_the_place_of_a_new_tab(user):
    tabs = user.tabs()
    user.browser.in_extension(
        "() => chrome.tabs.create({url: '/search/search.html?q=banana+bread'})"
    )
    wait_for(lambda: len(user.queries()) == 4 and len(user.tabs()) == len(tabs) + 1)
    [opened] = user.tabs().keys() - tabs.keys()
    assert user.tabs()[opened]["url"] == address("banana bread")
    user.browser.in_extension("tab => chrome.tabs.remove(tab)", opened)


def test_the_keyword_sends_a_search_with_its_decoys(user):
    # No automation reaches the address bar, so this raises the event that it would.
    enter = "chrome.omnibox.onInputEntered.dispatch('banana bread', 'currentTab')"
    worker = user.browser.context.service_workers[0]
    assert len(user.outcome("banana bread", lambda: worker.evaluate(enter))) == 4


def test_the_dashboard_lists_what_was_sent_and_sets_the_number(user):
    decoys = set(user.search_together("banana bread")) - {"banana bread"}
    page = user.browser.page
    page.goto(f"{user.browser.extension_url}dashboard/dashboard.html#decoys")
    page.get_by_text("Decoys sent (3)").wait_for()
    assert set(page.locator("td:first-child").all_text_contents()) == decoys
    page.get_by_label("Decoys for each search").fill("5")
    page.get_by_role("switch", name="Send decoys").uncheck()
    wait_for(lambda: not user.dispatcher.status().settings.enabled)
    assert json.loads(user.browser.fedps("decoys", "status", "--json"))["settings"]["count"] == 5
