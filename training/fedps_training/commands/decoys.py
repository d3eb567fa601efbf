"""`fedps-train decoys` and `fedps-train decoy-markers`."""

from pathlib import Path

import click

from fedps_host.commands.output import json_option, print_json
from fedps_host.decoys.language import MARKERS_FILE
from fedps_host.decoys.personas import MAX_PERSONAS
from fedps_host.ranking.model import Model
from fedps_training.decoys.markers import language_markers
from fedps_training.decoys.measure import Report, measure
from fedps_training.decoys.people import read_people, simulated

_SCORES = {
    "text": "Picked by text",
    "structure": "Picked by repeats and refinements",
    "timing": "Picked by timing and order",
    "together": "Picked by all three",
    "together_on_new_subjects": "  on subjects left out of training",
    "interests": "Top interests that are the user's",
    "interests_after_filtering": "  counting only the attacker's picks",
}
_UNHIDDEN = {
    "clicks": "Picked by its click",
    "typed_at_engine": "Picked when typed at the engine",
    "word_lists": "Picked by a word that decoys never use",
    "earlier_history": "Picked by likeness to earlier history",
}


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("-k", "count", type=click.IntRange(1, MAX_PERSONAS), default=3, help="Decoys each.")
@click.option("--simulate", type=click.IntRange(0), help="Users; 20 if there are no FILES.")
@click.option("--searches", type=click.IntRange(1), default=200, help="For each simulated user.")
@click.option("--seed", type=click.IntRange(0), default=0)
@json_option
def decoys(
    files: tuple[Path, ...],
    count: int,
    simulate: int | None,
    searches: int,
    seed: int,
    as_json: bool,
) -> None:
    """Attack the decoys as a curious log-keeper would.

    Each of FILES is a search log, or a .txt file with one query a line.
    """
    sources = {str(file): read_people(file) for file in files}
    if simulate or not files:
        sources["simulated"] = simulated(simulate or 20, searches, seed)
    lexicon = Model().lexicon
    reports = {}
    for name, people in sources.items():
        reports[name] = measure(people, count, lexicon, seed)
        if not as_json:
            _print(name, reports[name])
    if as_json:
        print_json(reports)


@click.command("decoy-markers")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=MARKERS_FILE)
def decoy_markers(output: Path) -> None:
    """Rebuild the word lists that tell English from other languages."""
    output.write_text(language_markers(), encoding="utf-8")


def _print(name: str, report: Report) -> None:
    click.echo(f"{name}: {report.queries:,} queries, {report.without_decoys:,} without decoys")
    click.echo(f"{f'Chance is {report.chance:.0%}':40}{'fedps':>10}{'headlines':>10}")
    for field, label in _SCORES.items():
        columns = (_percent(getattr(side, field)) for side in (report.fedps, report.headlines))
        click.echo(f"{label:40}{''.join(columns)}")
    for field, label in _UNHIDDEN.items():
        click.echo(f"{label:40}{_percent(getattr(report.unhidden, field))}")
    click.echo()


def _percent(share: float | None) -> str:
    return f"{'-':>10}" if share is None else f"{share:>10.1%}"
