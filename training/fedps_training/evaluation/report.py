"""Every ranker's figures on one log, as data, as a table and as a plot."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from fedps_training.evaluation.baselines import Orders
from fedps_training.evaluation.metrics import Gain, Summary, measure, paired_gain, summarize
from fedps_training.evaluation.replay import Replay

ENGINE = "engine"
PEPS = "PEPS"
_HISTORY_STEPS = (0, 1, 3, 10, 30, 100, 300)
_FEWEST_USERS = 5
"""An interval over fewer users says nothing, so their histories join the step below."""


class Ranker(msgspec.Struct):
    all: Summary
    clicked_before: Summary | None
    """The lists that hold a result which this user had opened before."""
    nothing_clicked_before: Summary | None
    peps_lead: Gain
    """How far PEPS is ahead of this ranker."""
    by_history_length: dict[str, Summary]


class Report(msgspec.Struct):
    train: str
    searches: int
    users: int
    scored: int
    rankers: dict[str, Ranker]


def build_report(replay: Replay, orders: Mapping[str, Orders], train: str) -> Report:
    """`orders` holds at least `ENGINE` and `PEPS`."""
    turns = replay.scored
    measured = {
        name: np.array([measure(order[turn.index], turn.search.clicks or ()) for turn in turns])
        for name, order in orders.items()
    }
    users = np.array([turn.user for turn in turns])
    seen = np.array([turn.has_clicked_result for turn in turns])
    lengths = np.array([turn.earlier_searches for turn in turns])
    steps = [n for n in _HISTORY_STEPS if not n or len(set(users[lengths >= n])) >= _FEWEST_USERS]

    def ranker(name: str) -> Ranker:
        def among(chosen: np.ndarray) -> Summary | None:
            return summarize(measured[name][chosen], measured[ENGINE][chosen], users[chosen])

        overall = among(lengths >= 0)
        assert overall, "the caller makes sure that there is something to score"
        by_length = {
            f"{low}+": summary
            for low, high in pairwise([*steps, lengths.max() + 1])
            if (summary := among((lengths >= low) & (lengths < high)))
        }
        lead = paired_gain(measured[PEPS][:, 0] - measured[name][:, 0], users)
        return Ranker(overall, among(seen), among(~seen), lead, by_length)

    everyone = {turn.user for turn in replay.turns}
    return Report(
        train, len(replay.turns), len(everyone), len(turns), {n: ranker(n) for n in orders}
    )


def table(report: Report) -> Iterator[str]:
    yield (
        f"{report.searches:,} searches by {report.users:,} users, {report.scored:,} scored; "
        f"training: {report.train}. Intervals are 95%, paired, over users."
    )
    width = max(map(len, report.rankers))
    for part in ("all", "clicked_before", "nothing_clicked_before"):
        if not (engine := getattr(report.rankers[ENGINE], part)):
            continue
        yield f"\n{part.replace('_', ' ').capitalize()} ({engine.searches:,} lists)"
        heads = f"{'':{width}}    MAP    MRR    P@1  better  worse  {'MAP gain over engine':26}"
        yield heads + "  PEPS ahead by" if part == "all" else heads.rstrip()
        for name, ranker in report.rankers.items():
            s = getattr(ranker, part)
            row = (
                f"{name:{width}}  {s.map:.3f}  {s.mrr:.3f}  {s.p_at_1:.3f}"
                f"  {s.better:6}  {s.worse:5}  {_interval(s.gain)}"
            )
            yield f"{row}  {_interval(ranker.peps_lead)}" if part == "all" and name != PEPS else row


def plot(report: Report, path: Path) -> None:
    from matplotlib.figure import Figure  # Slow to import, and only a plot needs it.

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for name, ranker in report.rankers.items():
        if name == ENGINE:
            continue
        steps = [f"{step}\n({s.searches})" for step, s in ranker.by_history_length.items()]
        gains = [summary.gain for summary in ranker.by_history_length.values()]
        (line,) = axes.plot(steps, [gain.mean for gain in gains], marker="o", label=name)
        if name == PEPS:
            line.set(linewidth=2.5, zorder=3)
            lows, highs = [gain.low for gain in gains], [gain.high for gain in gains]
            axes.fill_between(steps, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xlabel("The user's earlier searches (lists scored)")
    axes.set_ylabel("MAP gain over the engine")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)


def _interval(gain: Gain) -> str:
    return f"{gain.mean:+.4f} [{gain.low:+.4f}, {gain.high:+.4f}]"
