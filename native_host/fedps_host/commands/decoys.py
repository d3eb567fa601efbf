"""`fedps decoys`."""

from datetime import UTC, datetime

import click

from fedps_host.commands.output import json_option, print_json
from fedps_host.commands.terminal import printable
from fedps_host.decoys.dispatcher import Dispatcher
from fedps_host.decoys.personas import MAX_PERSONAS
from fedps_host.decoys.settings import MAX_DAILY_CAP
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.group()
def decoys() -> None:
    """See, adjust or stop decoy queries. Turn them on in the extension's dashboard."""


@decoys.command()
@json_option
def status(as_json: bool) -> None:
    """Show the settings, today's count and any engine that objected."""
    current = _dispatcher().status()
    if as_json:
        print_json(current)
        return
    settings = current.settings
    click.echo(f"Decoys   {'on' if settings.enabled else 'off'}, {settings.count} for each search")
    click.echo(f"Today    {current.used_today:,} of at most {settings.daily_cap:,}")
    click.echo(f"Listed   {current.sent:,} sent")
    for engine, until in current.resting.items():
        click.echo(printable(f"Resting  {engine}, until {_local(until)}"))


@decoys.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Print every decoy sent, newest first."""
    sent = _dispatcher().store.sent()
    if as_json:
        print_json(list(sent))
        return
    for decoy in sent:
        click.echo(printable(f"{_local(decoy.time)}  {decoy.engine:12} {decoy.query}"))


@decoys.command()
@click.argument("query", nargs=-1, required=True)
@json_option
def preview(query: tuple[str, ...], as_json: bool) -> None:
    """Print the decoys that QUERY would get. Nothing is sent, and QUERY is not stored."""
    texts = [decoy.text for decoy in _dispatcher().imitate(" ".join(query)).decoys]
    if as_json:
        print_json(texts)
    else:
        click.echo("\n".join(texts))


@decoys.command("set")
@click.option("--count", "-k", type=click.IntRange(1, MAX_PERSONAS), help="For each search.")
@click.option("--daily-cap", type=click.IntRange(1, MAX_DAILY_CAP), help="The most in one day.")
def set_(**options: int | None) -> None:
    """Change how many are sent."""
    if not (changes := {name: value for name, value in options.items() if value}):
        raise click.UsageError("Give --count, --daily-cap or both.")
    _dispatcher().change(changes)


@decoys.command()
def off() -> None:
    """Stop sending decoys, those already waiting included."""
    _dispatcher().change({"enabled": False})


def _dispatcher() -> Dispatcher:
    return Dispatcher(Personalizer(data_folder()))


def _local(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC).astimezone():%Y-%m-%d %H:%M}"
