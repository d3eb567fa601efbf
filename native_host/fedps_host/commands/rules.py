"""`fedps rules`."""

from pathlib import Path
from typing import get_args

import click

from fedps_host.commands.files import FILE, reading
from fedps_host.commands.output import json_option, print_json
from fedps_host.commands.terminal import confirm, printable
from fedps_host.controls.rule_lists import format_list, import_list
from fedps_host.controls.rules import Action, Rule, Rules
from fedps_host.paths import data_folder
from fedps_host.storage.database import Database
from fedps_protocol.errors import FedpsError


@click.group()
def rules() -> None:
    """Pin, raise, lower or block sites."""


@rules.command("list")
@click.argument("text", default="")
@json_option
def list_(text: str, as_json: bool) -> None:
    """Show the rules, or those with TEXT in their pattern."""
    found = list(_stored().listed(text))
    if as_json:
        print_json(found)
    else:
        click.echo("".join(f"{rule.action:6} {rule.pattern}\n" for rule in found), nl=False)


@rules.command()
@click.argument("action", type=click.Choice(get_args(Action), case_sensitive=False))
@click.argument("sites", nargs=-1, required=True)
def add(action: Action, sites: tuple[str, ...]) -> None:
    """Set the rule for SITES, each like example.com or *://example.com/blog/*."""
    changed = _stored().add(Rule(site, action) for site in sites)
    click.echo(f"Set {changed:,} rule{'' if changed == 1 else 's'}.")


@rules.command()
@click.argument("site")
def remove(site: str) -> None:
    """Remove the rule for a SITE or pattern."""
    if not _stored().remove(site):
        raise FedpsError(f"There is no rule for {site!r}. `fedps rules list` shows them all.")


@rules.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def clear(yes: bool) -> None:
    """Remove every rule."""
    if not yes:
        confirm(lambda: f"Remove {_stored().count():,} rules?")
    click.echo(f"Removed {_stored().clear():,} rules.")


@rules.command("import")
@click.argument("file", type=FILE)
@json_option
def import_(file: Path, as_json: bool) -> None:
    """Add the rules of a uBlacklist list, and name each line that is not supported."""
    with reading(file) as (opened, name):
        imported = import_list(_stored(), opened, name)
    if as_json:
        print_json(imported)
        return
    for line in imported.unsupported:
        click.echo(printable(f"Skipped line {line.line}, {line.text}: {line.reason}"), err=True)
    click.echo(
        f"Imported {imported.added:,} rules; {imported.already_held:,} were already set; "
        f"{len(imported.unsupported):,} lines are not supported."
    )


@rules.command()
def export() -> None:
    """Print the rules as a uBlacklist list."""
    click.echo(format_list(_stored().listed()), nl=False)


def _stored() -> Rules:
    return Rules(Database(data_folder()))
