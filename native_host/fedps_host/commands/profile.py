"""`fedps interests` and `fedps helping`."""

import click

from fedps_host.commands.output import json_option, print_json
from fedps_host.commands.terminal import printable
from fedps_host.controls.helping import estimate
from fedps_host.controls.interests import list_interests, remove_interests, restore_interest
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer

_VERDICTS = {
    "too_early": "Too early to tell.",
    "helping": "Yes: you pick fedps's results more often than the engine's.",
    "hurting": "No: you pick the engine's results more often. Try a lower strength.",
    "no_difference": "It makes little difference either way.",
}


@click.group()
def interests() -> None:
    """See or remove what fedps has learned about you."""


@interests.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show the learned interests, and the removed ones."""
    found = list_interests(_prepared())
    if as_json:
        print_json(found)
        return
    for interest in found.learned:
        examples = "; ".join(interest.examples)
        click.echo(printable(f"{interest.searches:5,}  {' '.join(interest.words)}  ({examples})"))
    for words in found.removed:
        click.echo(printable(f"removed  {' '.join(words)}"))


@interests.command()
@click.argument("words", nargs=-1, required=True)
def remove(words: tuple[str, ...]) -> None:
    """Stop using, and learning, the interest named by WORDS. The history keeps its searches."""
    click.echo(f"{remove_interests(_prepared(), [words]):,} searches no longer shape rankings.")


@interests.command()
@click.argument("words", nargs=-1, required=True)
def restore(words: tuple[str, ...]) -> None:
    """Learn a removed interest again."""
    restore_interest(_prepared(), words)


@click.command()
@json_option
def helping(as_json: bool) -> None:
    """Say whether your own clicks favour fedps's order or the engine's."""
    result = estimate(Personalizer(data_folder()).history.verdicts())
    if as_json:
        print_json(result)
        return
    click.echo(_VERDICTS[result.verdict])
    click.echo(f"fedps won {result.wins:,}, the engine {result.losses:,}; {result.ties:,} tied.")
    for now in result.points[-1:]:
        click.echo(f"fedps's share: {now.share:.0%}, plausibly {now.low:.0%} to {now.high:.0%}.")


def _prepared() -> Personalizer:
    personalizer = Personalizer(data_folder())
    personalizer.prepare()
    return personalizer
