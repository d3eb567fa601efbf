"""`fedps history`."""

from pathlib import Path

import click

from fedps_host.commands.output import print_json, progress
from fedps_host.history.log_file import read_log
from fedps_host.history.store import History
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer
from fedps_host.storage.database import Database


@click.group()
def history() -> None:
    """Export, import or forget searches."""


@history.command()
def export() -> None:
    """Print the history as a search log, oldest first."""
    database = Database(data_folder())
    with database.reading():
        for _, search in History(database).between():
            print_json(search)


@history.command("import")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
def import_(file: Path) -> None:
    """Add the searches in FILE and learn from them."""
    searches = progress(read_log(file), "Importing")
    added, held = Personalizer(data_folder()).import_searches(searches)
    click.echo(f"Imported {added:,} searches; {held:,} were already in the history.")
