"""`fedps rerank`."""

from pathlib import Path

import click
import msgspec

from fedps_host.commands.output import print_json
from fedps_host.history.log_file import read_log_lines
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path), default="-")
def rerank(file: Path) -> None:
    """Print each search in FILE with its personalized `order` added.

    FILE is a search log, or standard input if left out. A search with a `time` is ranked with
    the profile as it stood then. Nothing is recorded.
    """
    personalizer = Personalizer(data_folder())
    personalizer.prepare()
    for search, line in read_log_lines(file):
        fields = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
        print_json({**fields, "order": personalizer.rank(search)})
