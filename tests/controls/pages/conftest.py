import pytest
from playwright.sync_api import expect

from fedps_host.controls.rules import Rules
from fedps_host.controls.settings import Settings
from fedps_host.personalizer import Personalizer
from tests.support.browsers import Chromium
from tests.support.web import Web

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chromium")
    with Web() as web, Chromium(folder, web) as browser:
        yield browser


@pytest.fixture
def browser(_running, model):
    """Chromium with the real host and no data. `stored` is its data folder, opened directly."""
    _running.goto("about:blank")
    # Writes are answered in order, so the last test's are over after this one.
    _running.ask("host.ask", type="settings.change", request={"changes": {}})
    _running.stored = stored = Personalizer(_running.data_folder, model)
    stored.forget_all()
    stored.settings.set(Settings())
    Rules(stored.database).clear()
    before, errors = list(_running.context.pages), []

    def note(error):
        errors.append(error.error)

    _running.context.on("weberror", note)
    yield _running
    _running.context.remove_listener("weberror", note)
    for page in _running.context.pages:
        if page not in before:
            page.close()
    stored.database.close()
    assert errors == []
