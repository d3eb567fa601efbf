import pytest

from tests.support.browsers import Chromium, Firefox
from tests.support.scripted_host import ScriptedHost
from tests.support.web import Web


@pytest.fixture(scope="module")
def web():
    with Web() as server:
        yield server


@pytest.fixture(scope="module")
def chromium(tmp_path_factory, web):
    """Chromium with the real host, shared by a module's tests."""
    with Chromium(tmp_path_factory.mktemp("chromium"), web) as browser:
        yield browser


@pytest.fixture(scope="module", params=[Chromium, Firefox], ids=["chromium", "firefox"])
def _scripted_browser(request, tmp_path_factory, web):
    browser = request.param(tmp_path_factory.mktemp("scripted"), web)
    browser.host = ScriptedHost(browser)
    with browser:
        yield browser


@pytest.fixture
def scripted(_scripted_browser):
    """Each browser in turn, with a `host` that reverses every list and has recorded nothing."""
    _scripted_browser.goto("about:blank")
    _scripted_browser.ask("host.status")
    _scripted_browser.host.reset()
    return _scripted_browser
