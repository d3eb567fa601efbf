import os

import pytest
from click.testing import CliRunner

from fedps_host.commands import main


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The empty home folder of a user with no browser."""
    folder = tmp_path / "Zoë's home 家"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("FEDPS_HOME", str(folder / "data $HOME 100%"))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    return folder


@pytest.fixture
def run():
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke
