"""`fedps rerank`."""

from pathlib import Path

import click
import msgspec

from fedps_host.commands.output import print_json
from fedps_host.controls.arrangement import arrange
from fedps_host.controls.explanations import explain
from fedps_host.history.log_file import read_log_lines
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path), default="-")
@click.option("--explain", "why", is_flag=True, help="Add `why`: each result's rule and reasons.")
def rerank(file: Path, why: bool) -> None:
    """Print each search in FILE with its personalized `order` added.

    FILE is a search log, or standard input if left out. A search with a `time` is ranked with
    the profile as it stood then. Site rules and strength apply; blocked results come last, and
    are listed in `blocked`. Nothing is recorded.
    """
    personalizer = Personalizer(data_folder())
    personalizer.prepare()
    for search, line in read_log_lines(file):
        fields = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
        arrangement = arrange(personalizer, search)
        added: dict[str, object] = {"order": arrangement.order}
        if blocked := arrangement.blocked:
            added["blocked"] = blocked
        if why:
            added["why"] = explain(personalizer, search, arrangement).results
        # An earlier interleaving or block says nothing about this order.
        print_json({k: v for k, v in fields.items() if k not in ("teams", "blocked")} | added)
