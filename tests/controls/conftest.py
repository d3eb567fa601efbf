import pytest
from click.testing import CliRunner

from fedps_host.commands import main
from fedps_host.personalizer import Personalizer


@pytest.fixture
def profile_of(model):
    """Makes a profile that has seen these searches and no others."""

    def make(searches):
        fresh = Personalizer(None, model)
        fresh.import_searches(searches)
        return fresh

    return make


@pytest.fixture
def cli():
    """Runs `fedps` in this process, on the test's data folder."""

    def run(*arguments, fails=False, input=None):
        result = CliRunner().invoke(main, [*map(str, arguments)], input, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return run
