from contextlib import ExitStack

import pytest

from tests.support.server import ServerProcess, write_blank_model


@pytest.fixture
def start_server(tmp_path):
    """Starts a server on a model of zeros. Without noise, its steps have known results."""
    with ExitStack() as stack:

        def start(*options, size=8, training="epsilon = inf", settings=""):
            model = write_blank_model(tmp_path / "model", size)
            text = f"[training]\n{training}\n{settings}"
            server = ServerProcess(tmp_path / "server", "--model", model, *options, settings=text)
            return stack.enter_context(server)

        yield start
