import base64
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fedps_host.history.links import Address, address, unwrap
from fedps_host.history.records import Result
from tests.support.searches import ago, results_for, search

PAGE = "https://en.wikipedia.org/wiki/Caf%C3%A9?b=2&a=1"


def wrapped(url):
    packed = base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")
    escaped = quote(url, safe="")
    return [
        f"https://www.google.co.uk/url?sa=t&q={escaped}&usg=x",
        f"/url?q=&url={escaped}",
        f"https://www.bing.com/ck/a?!&&p=1&u=a1{packed}&ntb=1",
        f"//duckduckgo.com/l/?uddg={escaped}&rut=1",
        f"https://r.search.yahoo.com/_ylt=x/RV=2/RU={escaped}/RK=2/RS=y-",
    ]


@pytest.mark.parametrize(
    "url",
    [
        *wrapped(PAGE),
        "http://EN.wikipedia.org:80/wiki/Café/?a=1&b=2#History",
        "https://en.m.wikipedia.org/wiki/Caf%c3%a9?utm_source=x&a=1&srsltid=y&b=2",
    ],
)
def test_one_page_has_one_address(url):
    assert address(url) == address(PAGE) == Address("en.wikipedia.org", "/wiki/Café?a=1&b=2")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://v.example/watch?v=1", "https://v.example/watch?v=2"),
        ("https://a.example/Page", "https://a.example/page"),
        ("https://app.example/#/inbox", "https://app.example/#/sent"),
        ("https://a.example:8080/", "https://a.example/"),
        ("https://a.example/url?q=http://b.example/", "http://b.example/"),
    ],
)
def test_different_pages_stay_apart(one, other):
    assert address(one) != address(other)


@given(st.text(st.characters(codec="utf-8"), max_size=40))
def test_unwrapping_undoes_wrapping(path):
    url = f"https://site.example/{path}"
    assert {unwrap(link) for link in wrapped(url)} == {url}


@given(st.sampled_from(["", "https://", *wrapped("http:")]), st.text(max_size=60))
def test_any_text_has_an_address(start, rest):
    assert isinstance(address(start + rest).site, str)


FULL = Result("https://en.wikipedia.org/wiki/Jaguar", "Jaguar - Wikipedia")
HIDDEN = Result("https://en.wikipedia.org › wiki › Jaguar", "Jaguar")


def rank_after_opening(personalizer, opened, listed):
    def at_rank_seven(result):
        return [*results_for("jaguar", 6), result]

    for days in (1, 2):
        personalizer.record(
            search("jaguar", time=ago(days=days), results=at_rank_seven(opened), clicks=[6])
        )
    return personalizer.rank(search("jaguar", results=at_rank_seven(listed))).index(6)


@pytest.mark.parametrize(("opened", "listed"), [(FULL, HIDDEN), (HIDDEN, FULL), (HIDDEN, HIDDEN)])
def test_a_hidden_destination_is_known_by_site_and_title(personalizer, opened, listed):
    assert rank_after_opening(personalizer, opened, listed) == 0


@pytest.mark.parametrize(
    ("opened", "listed"),
    [
        (HIDDEN, Result("https://en.wikipedia.org", "Jaguar Cars")),
        (FULL, Result("https://en.wikipedia.org/wiki/Other", FULL.title)),
    ],
)
def test_another_page_of_that_site_is_not_taken_for_it(personalizer, opened, listed):
    assert rank_after_opening(personalizer, opened, listed) > 0
