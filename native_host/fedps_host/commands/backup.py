"""`fedps backup` and `fedps restore`."""

from pathlib import Path

import click

from fedps_host.commands.files import FILE, bar, describe, reading, writing
from fedps_host.commands.output import json_option, print_json
from fedps_host.controls.backup import restore_backup, write_backup
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.command()
@click.argument("file", type=FILE)
def backup(file: Path) -> None:
    """Save history, rules, settings and removed interests to FILE, a zip."""
    personalizer = Personalizer(data_folder())
    personalizer.forget_expired()
    with writing(file) as opened:
        searches = write_backup(personalizer, opened, bar("Saving"))
    click.echo(f"Saved {searches:,} searches. The file is not encrypted.", err=True)


@click.command()
@click.argument("file", type=FILE)
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Merge a backup into this computer's data. Nothing here is deleted."""
    with reading(file) as (opened, name):
        restored = restore_backup(Personalizer(data_folder()), opened, name, bar("Restoring"))
    if as_json:
        print_json(restored)
    else:
        click.echo(f"{describe(restored)} Added {restored.rules:,} rules.")
