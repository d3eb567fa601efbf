"""`fedps status`."""

import click

from fedps_host import __version__
from fedps_host.commands.output import json_option, print_json
from fedps_host.federation.ledger import epsilon_spent
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what is stored and which model ranks."""
    folder = data_folder()
    personalizer = Personalizer(folder)
    searches, weights = personalizer.history.count(), personalizer.weights
    epsilon, notices = epsilon_spent(folder), personalizer.notices()
    if as_json:
        print_json(
            {
                "version": __version__,
                "data_folder": str(folder),
                "searches": searches,
                "model_identity": weights.identity,
                "model_version": weights.version,
                "epsilon_spent": epsilon,
                "notices": notices,
            }
        )
        return
    origin = f"version {weights.version}" if weights.version else "starter weights"
    click.echo(f"Data folder     {folder}")
    click.echo(f"Searches        {searches:,}")
    click.echo(f"Model           {weights.identity[:12]}, {origin}")
    click.echo(f"Privacy budget  ε = {epsilon:.2f} spent")
    for notice in notices:
        click.echo(f"\n{notice}")
