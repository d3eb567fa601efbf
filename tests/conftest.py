import os
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from fedps_host.personalizer import Personalizer
from fedps_host.ranking.model import Model

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The data folder of each test, so that none can touch a real one."""
    folder = tmp_path / "fedps-home"
    monkeypatch.setenv("FEDPS_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Saved result pages, logs and queries that the project may not redistribute."""
    if not (folder := os.environ.get("FEDPS_TEST_DATA")):
        pytest.skip("FEDPS_TEST_DATA is not set")
    return Path(folder).absolute()


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture
def personalizer(home, model):
    return Personalizer(home, model)


@pytest.fixture
def memory_cap(request):
    """Fails a test in which Python ever held 20 MB, or its parameter, more than at its start."""
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < getattr(request, "param", 20e6)
