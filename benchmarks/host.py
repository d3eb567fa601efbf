"""Timings of a real host process and of the command line."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

import psutil
from msgspec.structs import replace
from packaging.requirements import Requirement

from benchmarks.histories import history_folder
from fedps_host.history.records import Search
from fedps_host.paths import SHIPPED_MODEL
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.graph_inputs import gradient_inputs
from tests.support.native_host import NativeHost, frame
from tests.support.searches import as_json

_USER_PAUSE_SECONDS = 0.02


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@contextmanager
def copy_of_history(size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(history_folder(size), Path(scratch, "data"))


def rank_milliseconds(host: NativeHost, search: Search) -> float:
    """From the first byte written to the last byte read."""
    request = frame(
        json.dumps({"id": 0, "type": "search.rank", "search": as_json(search)}).encode()
    )
    start = time.perf_counter()
    host.write(request)
    reply = host.receive()
    elapsed = time.perf_counter() - start
    assert len(reply["ok"]["order"]) == len(search.results)
    return elapsed * 1000


def browse(host: NativeHost, search: Search) -> float:
    """Rank, then record a click, as a user's search does: the profile changes every time."""
    elapsed = rank_milliseconds(host, search)
    host.call("search.record", search=as_json(replace(search, clicks=[1])))
    time.sleep(_USER_PAUSE_SECONDS)
    return elapsed


def rank_during(folder: Path, command: Sequence[str], lists: Iterator[Search]) -> list[float]:
    """Ranking times for as long as another process runs `command` on the same folder."""
    times = []
    with NativeHost(folder) as host:
        host.call("host.hello")
        rank_milliseconds(host, next(lists))
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as other:
            while other.poll() is None:
                times.append(rank_milliseconds(host, next(lists)))
                time.sleep(_USER_PAUSE_SECONDS)
        assert other.returncode == 0
    return times


def start_milliseconds(folder: Path, search: Search) -> tuple[float, float]:
    """Medians: a host to its first ranking, and Python to having imported numpy and onnxruntime."""
    bare = [sys.executable, "-c", "import numpy, onnxruntime; print(flush=True)"]
    ours, theirs = [], []
    for _ in range(11):
        start = time.perf_counter()
        with NativeHost(folder) as host:
            rank_milliseconds(host, search)
            ours.append(time.perf_counter() - start)
        start = time.perf_counter()
        with subprocess.Popen(bare, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            theirs.append(time.perf_counter() - start)
    return statistics.median(ours) * 1000, statistics.median(theirs) * 1000


def megabytes(host: NativeHost) -> float:
    return psutil.Process(host.process.pid).memory_info().rss / 1e6


def wake_ups(host: NativeHost, idle_seconds: float) -> int:
    """Context switches of all the host's threads while nothing is asked of it."""

    def switches() -> int:
        threads = psutil.Process(host.process.pid).threads()
        return sum(sum(psutil.Process(thread.id).num_ctx_switches()) for thread in threads)

    time.sleep(1)
    before = switches()
    time.sleep(idle_seconds)
    return switches() - before


def training_step_milliseconds(folder: Path) -> tuple[float, float]:
    """Medians for one search's loss and gradient: the host's graph, and eager torch."""
    import torch

    from fedps_training.peps.export import loss_and_gradient

    torch.set_num_threads(1)
    personalizer = Personalizer(folder)
    model, values = personalizer.model, personalizer.weights.values

    def eager(example):
        inputs = gradient_inputs(values, example, model.lexicon)
        loss_and_gradient({name: torch.tensor(array) for name, array in inputs.items()})

    examples = personalizer.examples(limit=200)
    ours = [seconds(lambda e=example: model.gradient(values, e)) for example in examples]
    theirs = [seconds(lambda e=example: eager(e)) for example in examples]
    return statistics.median(ours) * 1000, statistics.median(theirs) * 1000


def install_megabytes() -> float:
    """The files of fedps and of all that it requires without extras, byte code included."""
    waiting, sizes = ["fedps"], {}
    while waiting:
        distribution = metadata.distribution(waiting.pop())
        files = {Path(file.locate()) for file in distribution.files}
        if distribution.name == "fedps":  # An editable install lists none of its own files.
            files |= set(SHIPPED_MODEL.parent.rglob("*"))
        sizes[distribution.name] = sum(file.stat().st_size for file in files if file.is_file())
        for requirement in map(Requirement, distribution.requires or []):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                waiting.append(requirement.name)
    return sum(sizes.values()) / 1e6
