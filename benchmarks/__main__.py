"""Every speed figure of the host and the extension beside its baseline, from one run.

Run `python -m benchmarks` on an idle machine. The first run builds the histories, which takes
a few minutes, and downloads MiniLM.
"""

import compileall
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import dashboard, histories, host, page_delay
from benchmarks.minilm import MiniLM
from fedps_host.paths import SHIPPED_MODEL
from fedps_host.personalizer import Personalizer
from tests.support.native_host import NativeHost, fedps
from tests.support.searches import write_log

SIZES = (100, 10_000, 100_000)
LISTS = {10: 300, 100: 20}
_TRAINING = """
import sys, pathlib, numpy
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.training import train
user = Personalizer(pathlib.Path(sys.argv[1]))
train(user.model, user.weights.values, user.examples(limit=300), epochs=10, batch_size=8,
      learning_rate=0.01, rng=numpy.random.default_rng(0))
"""
_COMMANDS = (
    ["status"],
    ["history", "forget", "--since", "2999-01-01"],
    ["history", "forget", "--matching", "no such text anywhere"],
    ["history", "export"],
)


def row(name: str, figure: str, baseline: str = "") -> None:
    print(f"| {name} | {figure} | {baseline} |", flush=True)


def tail(times: list[float], usual: float) -> tuple[str, str]:
    p99 = np.percentile(times, 99)
    return f"{p99:.1f} ms", f"{p99 / usual:.1f} times the median"


def ranking() -> float:
    """Returns the median for 10 results with the largest history."""
    peer, medians = MiniLM(), {}
    lists = {length: list(islice(histories.unseen_lists(length), n)) for length, n in LISTS.items()}
    peers = {length: median(map(peer.milliseconds, lists[length][:50])) for length in lists}
    for size in SIZES:
        with host.copy_of_history(size) as folder:
            ours, bare = host.start_milliseconds(folder, lists[10][0])
            row(
                f"Start to first ranking, {size:,} searches",
                f"{ours:.0f} ms",
                f"{ours / bare:.1f} times importing numpy and onnxruntime ({bare:.0f} ms)",
            )
            with NativeHost(folder) as running:
                running.call("host.hello")
                # Each recorded search grows the history, so the smallest is measured briefly.
                times = {
                    length: [host.browse(running, search) for search in searches[: size // 3]]
                    for length, searches in lists.items()
                }
                for length, peer_time in peers.items():
                    ours = medians[size, length] = median(times[length])
                    row(
                        f"Rank {length} results, {size:,} searches",
                        f"{ours:.2f} ms",
                        f"{peer_time / ours:.1f} times as fast as MiniLM ({peer_time:.1f} ms); "
                        f"{ours / medians[SIZES[0], length]:.2f} times the figure at {SIZES[0]}",
                    )
                if size == SIZES[-1]:
                    row("p99 for 10 results", *tail(times[10], medians[size, 10]))
                    row("Host memory", f"{host.megabytes(running):.0f} MB")
                    row("Wake-ups in 10 idle seconds", str(host.wake_ups(running, 10)))
    return medians[SIZES[-1], 10]


def heavy_work(usual: float, scratch: Path) -> None:
    logs = {
        size: write_log(scratch / f"{size}.jsonl", histories.searches(size, first_user=10**6))
        for size in (2_500, 10_000)
    }
    for size, log in logs.items():
        folder = scratch / f"import-{size}"
        taken = host.seconds(lambda log=log, f=folder: fedps("history", "import", log, folder=f))
        row(f"Import {size:,} searches", f"{taken:.1f} s")
    rebuilt = Personalizer(folder)
    rebuilt.database.set_state("profile_for", None)
    row(f"Rebuild the profile of {size:,}", f"{host.seconds(rebuilt.prepare):.1f} s")

    lists = histories.unseen_lists(10)
    with host.copy_of_history(SIZES[-1]) as folder:
        os.environ["FEDPS_HOME"] = str(folder)
        importing = [sys.executable, "-m", "fedps_host", "history", "import", str(log)]
        row("p99 during an import", *tail(host.rank_during(folder, importing, lists), usual))
        training = [sys.executable, "-c", _TRAINING, str(folder)]
        row("p99 during training", *tail(host.rank_during(folder, training, lists), usual))
        ours, eager = host.training_step_milliseconds(folder)
        row(
            "One training step",
            f"{ours:.2f} ms",
            f"{eager / ours:.1f} times as fast as eager torch ({eager:.2f} ms)",
        )
        user = Personalizer(folder)
        taken = host.seconds(lambda: user.forget([SIZES[-1] // 2]))
        row(f"Forget one search of {SIZES[-1]:,}", f"{taken * 1000:.0f} ms")
        for command in _COMMANDS:
            taken = host.seconds(lambda command=command: fedps(*command))
            row(f"`fedps {' '.join(command[:3])}` at that size", f"{taken:.2f} s")


def in_the_browser() -> None:
    saved = os.environ.get("FEDPS_TEST_DATA")
    pages = {"a generated page": None} | ({"saved pages": Path(saved, "pages")} if saved else {})
    for name, folder in pages.items():
        delay = page_delay.measure(folder, loads_per_page=8 if folder else 30)
        row(
            f"Delay added to {name} in Chromium",
            f"{delay.delay_ms:.0f} ms to the first result, {delay.last_delay_ms:.0f} ms to the "
            f"last; layout shift {delay.layout_shift:.3f}",
            f"{delay.baseline_ms:.0f} ms to the first result without fedps; {delay.loads} loads",
        )
    times = dashboard.measure(histories.history_folder(SIZES[-1]))
    row(
        f"Dashboard at {times.searches:,}: open; search; fruitless search; interests",
        "; ".join(f"{milliseconds:.0f}" for milliseconds in times[1:]) + " ms",
    )


def main() -> None:
    compileall.compile_dir(SHIPPED_MODEL.parent, quiet=1)  # As an install does.
    print("| Measure | fedps | Baseline |\n|---|---|---|")
    usual = ranking()
    with tempfile.TemporaryDirectory() as scratch:
        heavy_work(usual, Path(scratch))
    in_the_browser()
    row("Install size", f"{host.install_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
