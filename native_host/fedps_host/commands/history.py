"""`fedps history`."""

import sys
from datetime import datetime
from pathlib import Path

import click

from fedps_host.commands.files import FILE, bar, describe, reading
from fedps_host.commands.moments import moment
from fedps_host.commands.output import json_option, print_json
from fedps_host.commands.terminal import confirm, printable
from fedps_host.controls import forgetting
from fedps_host.controls.backup import export_history
from fedps_host.controls.browsing import list_history
from fedps_host.controls.importing import import_history
from fedps_host.imports.files import read_file, read_folder
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.group()
def history() -> None:
    """Search, export, import or forget searches."""


@history.command()
@click.argument("words", nargs=-1)
@click.option("--limit", type=click.IntRange(1, 10**9), default=20, show_default=True)
@json_option
def search(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the latest searches with all WORDS in their query or in a result that was opened."""
    personalizer = Personalizer(data_folder())
    personalizer.forget_expired()
    entries = list_history(personalizer.history, " ".join(words), None, limit).entries
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        assert entry.time
        when = f"{entry.time.astimezone():%Y-%m-%d %H:%M}"
        click.echo(printable(f"{when}  {entry.query}  [{entry.id}]"))
        for result in entry.opened:
            click.echo(printable(f"{'':18}→ {result.title}  {result.url}"))


@history.command()
def export() -> None:
    """Print the history as a search log, oldest first."""
    personalizer = Personalizer(data_folder())
    personalizer.forget_expired()
    export_history(personalizer, sys.stdout.buffer, lambda searches, _: searches)


@history.command("import")
@click.argument("file", type=FILE)
@json_option
def import_(file: Path, as_json: bool) -> None:
    """Add the searches in FILE and learn from them.

    FILE is a search log or Google Takeout's search activity: the archive, its unpacked folder,
    MyActivity.json or MyActivity.html. Searches already held are skipped. On any error nothing
    is added.
    """
    personalizer, track = Personalizer(data_folder()), bar("Importing")
    if file.is_dir():
        imported = import_history(personalizer, read_folder(file), track)
    else:
        with reading(file) as (opened, name):
            imported = import_history(personalizer, read_file(opened, name), track)
    if as_json:
        print_json(imported)
    else:
        click.echo(describe(imported))


@history.command()
@click.option("--all", "everything", is_flag=True, help="The whole history.")
@click.option("--matching", metavar="TEXT", help="In the query or any title, snippet or address.")
@click.option("--site", metavar="SITE", help="Searches that led there, and its other results.")
@click.option(
    "--since",
    type=moment,
    metavar="TIME",
    help="Such as 2026-03-01, 2026-03-01T09:00, today or 2h.",
)
@click.option("--until", type=moment, metavar="TIME", help="Up to, but not including, this time.")
@click.option("--id", "ids", multiple=True, help="One search, from `fedps history search`.")
@click.option("--dry-run", is_flag=True, help="Only count.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
def forget(
    everything: bool,
    matching: str | None,
    site: str | None,
    since: datetime | None,
    until: datetime | None,
    ids: tuple[str, ...],
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Erase searches from the history, the profile and the disk.

    Given several conditions, it forgets the searches that meet them all. A time without a zone
    is local.
    """
    personalizer = Personalizer(data_folder())
    selection = forgetting.Selection(
        all=everything,
        ids=list(ids) or None,
        matching=matching,
        site=site,
        since=since,
        until=until,
    )
    if not (yes or dry_run):
        confirm(
            lambda: f"Forget {_count(forgetting.forget(personalizer, selection, dry_run=True))}?"
        )
    forgotten = forgetting.forget(personalizer, selection, dry_run=dry_run)
    if as_json:
        print_json(forgotten)
    else:
        click.echo(f"{'Would forget' if dry_run else 'Forgot'} {_count(forgotten)}.")


def _count(forgotten: forgetting.Forgotten) -> str:
    others = f", and the site's results in {forgotten.trimmed:,} more" if forgotten.trimmed else ""
    return f"{forgotten.searches:,} search{'' if forgotten.searches == 1 else 'es'}{others}"
