"""The `fedps-server` command."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from fedps_protocol.accountant import DAY
from fedps_protocol.errors import FedpsError
from fedps_server.logs import start_logging
from fedps_server.settings import SETTINGS_FILE, ScheduleName, Settings, Start, load_settings
from fedps_server.status import read_status
from fedps_server.storage import backup, enrolment, steps, versions
from fedps_server.storage.database import Database
from fedps_server.training import recipe

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ROW = click.IntRange(0, 2**53)

data_option = click.option(
    "--data",
    "folder",
    required=True,
    envvar="FEDPS_SERVER_DATA",
    type=click.Path(file_okay=False, path_type=Path),
    help="The server's data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (FedpsError, OSError, sqlite3.Error) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="fedps")
def main() -> None:
    """Run and look after a fedps aggregation server."""


@main.command()
@data_option
@click.option("--config", type=_FILE, help=f"Settings; by default {SETTINGS_FILE} in the folder.")
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="Port; 0 picks a free one.  [default: 8765]")
@click.option("--schedule", type=click.Choice(get_args(ScheduleName)), help="[default: online]")
@click.option("--cohort", type=int, help="Clients per step; by default set by how many joined.")
@click.option("--model", type=click.Path(exists=True, file_okay=False), help="A model folder.")
@click.option("--start", type=click.Choice(get_args(Start)), help="The weights to train from.")
def run(folder: Path, config: Path | None, **options: Any) -> None:
    """Serve clients until stopped. An empty folder is set up first."""
    try:
        from fedps_server.network.listener import run_server
    except ModuleNotFoundError as error:
        raise FedpsError(
            f'The server needs {error.name}. In the fedps folder, run: pip install ".[server]"'
        ) from error
    overrides = {
        "network": {"host": options["host"], "port": options["port"]},
        "training": {"schedule": options["schedule"], "cohort": options["cohort"]},
        "model": {"folder": options["model"], "start": options["start"]},
    }
    if config is None and (folder / SETTINGS_FILE).exists():
        config = folder / SETTINGS_FILE
    settings = load_settings(config, overrides)
    start_logging()
    run_server(folder, settings)


@main.command("check-settings")
@click.argument("file", type=_FILE)
def check_settings(file: Path) -> None:
    """Check a settings file, and print every setting that would apply."""
    settings: Settings = load_settings(file, {})
    recipe.noise_multiplier(settings.training)
    _print_json(settings)


@main.command()
@data_option
@click.option("--uses", type=click.IntRange(1, 10**6), default=1, show_default=True)
@click.option("--days", type=click.FloatRange(0, 3650), default=14, show_default=True)
@click.option("--label", default="", help="Whom it is for, as `clients` will show.")
def invite(folder: Path, uses: int, days: float, label: str) -> None:
    """Print a code that lets someone join, and that expires."""
    expires = time.time() + days * DAY
    click.echo(
        enrolment.invite(_open(folder, create=True), uses=uses, expires=expires, label=label)
    )


@main.command()
@data_option
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show the model's version and what the server is doing."""
    found = read_status(_open(folder), running=backup.is_running(folder))
    if as_json:
        _print_json(found)
        return
    click.echo(f"{found.activity}.")
    click.echo(f"Model:   version {found.model_version} released, {found.latest_version} latest")
    click.echo(f"Clients: {found.clients} enrolled, {found.clients_in_steps} have contributed")
    if found.address:
        click.echo(f"Address: {found.address}")
    for step in found.steps[:5]:
        ending = step.detail or f"Version {step.version}."
        uploads = f"{step.uploads} of {step.cohort} uploaded"
        click.echo(f"Step {step.number}, {_date(step.ended)}: {uploads}. {ending}")


@main.command()
@data_option
def password(folder: Path) -> None:
    """Print the password of the status page and of /metrics. Any user name will do."""
    click.echo(_open(folder).get("status_password", str))


@main.command()
@data_option
@click.option("--step", type=_ROW, help="Only the members of this step.")
@json_option
def clients(folder: Path, step: int | None, as_json: bool) -> None:
    """List clients, those common to spoiled steps first."""
    database = _open(folder)
    found = enrolment.clients(database)
    if step is not None:
        members = steps.members(database, step)
        found = [client for client in found if client.id in members]
    if as_json:
        _print_json(found)
        return
    row: Callable[..., str] = "{:>7}  {:<16}  {:>5}  {:>7}  {:<7}  {}".format
    click.echo(row("Client", "Joined (UTC)", "Steps", "Spoiled", "State", "Label"))
    for c in found:
        state = "ended" if c.revoked else "member"
        click.echo(row(c.id, _date(c.joined), c.steps, c.spoiled_steps, state, c.label))


@main.command()
@data_option
@click.argument("client", type=_ROW, required=False)
@click.option("--invitation", metavar="CODE", help="Cancel an invitation instead.")
def revoke(folder: Path, client: int | None, invitation: str | None) -> None:
    """End a client's membership."""
    if invitation is not None and client is None:
        enrolment.cancel_invitation(_open(folder), invitation)
        click.echo("The invitation is cancelled.")
    elif client is not None and invitation is None:
        enrolment.revoke(_open(folder), client, time.time())
        click.echo(f"Client {client} is revoked.")
    else:
        raise click.UsageError("Give either a client's number or --invitation.")


@main.command()
@data_option
@click.option("--to", "target", type=_ROW, help="By default, the release before this one.")
def rollback(folder: Path, target: int | None) -> None:
    """Go back to an earlier version. Clients follow at their next check-in."""
    version = versions.roll_back(_open(folder), target, time.time())
    click.echo(f"Version {version} is released, and training goes on from it.")


@main.command("backup")
@data_option
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def back_up(folder: Path, file: Path) -> None:
    """Copy the models, clients and steps into one file, even while the server runs."""
    backup.back_up(_open(folder), file)
    click.echo(f"Saved {file}.")


@main.command()
@data_option
@click.argument("file", type=_FILE)
def restore(folder: Path, file: Path) -> None:
    """Fill an empty data folder from a backup."""
    backup.restore(file, folder)
    click.echo(f"Restored {folder}.")


def _open(folder: Path, *, create: bool = False) -> Database:
    return click.get_current_context().with_resource(closing(Database(folder, create=create)))


def _print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def _date(stamp: float) -> str:
    return f"{datetime.fromtimestamp(stamp, UTC):%Y-%m-%d %H:%M}"
