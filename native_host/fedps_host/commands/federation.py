"""`fedps join`, `fedps leave` and `fedps sync`."""

import sys
from pathlib import Path

import click

from fedps_host.commands.output import json_option, print_json
from fedps_host.federation import joining
from fedps_host.federation.connection import server_address
from fedps_host.federation.summary import Summary, summarize
from fedps_host.federation.sync import sync as sync_once
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer
from fedps_protocol.accountant import DEFAULT_EPSILON

_WHAT_IS_SHARED = """\
Joining {server} shares, about three times in 90 days, one masked and noised
vector: how the model would change after learning from your searches, a capped count of them, and
whether the model beat the engine for you. The server can read only sums over a group of members.
It also sees your network address and when this computer checks in.
Your queries, results, clicks and personal word vectors stay on this computer.
Privacy budget: ε = {epsilon:g} in any 90 days, if the server does not fake the other members.
"""


@click.command()
@click.argument("url")
@click.option("--invite", metavar="CODE", help="The invitation from the server's operator.")
@click.option(
    "--earlier-history/--no-earlier-history",
    default=None,
    help="Train on searches from before joining too.  [default: ask on a terminal, else yes]",
)
@click.option(
    "--epsilon",
    type=float,
    default=DEFAULT_EPSILON,
    show_default=True,
    help="Privacy budget per 90 days, from 0.1 to 100.",
)
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A certificate (PEM) to trust for this server.",
)
def join(
    url: str, invite: str | None, earlier_history: bool | None, epsilon: float, ca_file: Path | None
) -> None:
    """Improve the shared model together with the other members of the server at URL."""
    folder, server = data_folder(), server_address(url)
    searches = Personalizer(folder).history.count()
    click.echo(_WHAT_IS_SHARED.format(server=server, epsilon=epsilon))
    if sys.stdin.isatty() and earlier_history is None:
        click.confirm("Join?", default=True, abort=True)
        question = f"Train on your {searches:,} earlier searches too?"
        earlier_history = not searches or click.confirm(question, default=True)
    authority = ca_file.read_text("ascii", errors="ignore") if ca_file else None
    membership = joining.join(
        folder,
        server,
        invite,
        earlier_history=earlier_history is not False,
        budget=epsilon,
        authority=authority,
    )
    click.echo(f"Joined as client {membership.client}. fedps syncs while your browser is open.")
    if earlier_history is None and searches:
        click.echo("Earlier searches are trained on too; --no-earlier-history leaves them out.")


@click.command()
@click.option("--reset-model", is_flag=True, help="Also go back to the model that fedps ships.")
def leave(reset_model: bool) -> None:
    """Stop taking part. The spent privacy budget stays on record."""
    folder = data_folder()
    click.echo("Left the server." if joining.leave(folder) else "No server was joined.")
    if reset_model:
        Personalizer(folder).switch_model(None)
        click.echo("Ranking with the starter weights.")


@click.command()
@click.option(
    "--wait",
    type=click.FloatRange(0, 86400),
    default=60,
    show_default=True,
    help="Seconds to wait for enough other members.",
)
@click.option("--show", is_flag=True, help="Only show the membership, and what was sent and when.")
@json_option
def sync(wait: float, show: bool, as_json: bool) -> None:
    """Fetch the server's model, and take part in one step if eligible."""
    personalizer = Personalizer(data_folder())
    if show:
        summary = summarize(personalizer)
        return print_json(summary) if as_json else _print_summary(summary)
    report = sync_once(personalizer, wait=wait)
    return print_json(report) if as_json else click.echo("\n".join(report.notes))


def _print_summary(summary: Summary) -> None:
    click.echo(f"Server          {summary.server or 'none joined'}")
    click.echo(f"Model version   {summary.model_version}")
    click.echo(
        f"Privacy budget  ε = {summary.epsilon_spent:.2f} of {summary.epsilon_budget:g} spent "
        f"({summary.epsilon_if_peers_faked:.2f} if the server faked all other members)"
    )
    if summary.note:
        click.echo(f"Last sync       {summary.note}")
    for sent in summary.uploads:
        click.echo(
            f"{sent.time.astimezone():%Y-%m-%d %H:%M}  {sent.bytes:,} bytes to {sent.server}, "
            f"cohort of {sent.cohort}, outcome: {sent.outcome.replace('_', ' ')}"
        )
