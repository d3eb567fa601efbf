import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from fedps_host.demo.catalog import INTEREST, PAGES
from fedps_host.demo.engine import Engine


@pytest.fixture
def temporary():
    """Chromium puts a socket here, and `tmp_path` is too long for one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_the_demo_shows_the_effect_and_leaves_nothing(browser, tmp_path, temporary, home):
    settings = {"PATH": os.environ["PATH"], "HOME": tmp_path, "TMPDIR": temporary}
    command = [sys.executable, "-m", "fedps_host", "demo", "--headless", "--browser", browser]
    output = subprocess.check_output(command, env=settings | {"FEDPS_HOME": home}, text=True)
    tops = re.findall(r"^  1\. \[\d+\] (.*)", output, re.MULTILINE)
    topics = [page.topic for page in PAGES if page.title in tops]
    assert (len(topics), topics[0]) == (4, INTEREST)
    assert not home.exists()
    assert not [*tmp_path.rglob("*fedps.demo*"), *temporary.glob("fedps-demo-*")]


def test_a_query_stays_text():
    with Engine(touring=False) as engine:
        assert "<b>" not in engine.result_page('jaguar "><b>')
