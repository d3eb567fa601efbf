"""`fedps settings`."""

import click
import msgspec

from fedps_host.commands.output import json_option, print_json
from fedps_host.commands.terminal import confirm, printable
from fedps_host.controls.settings import Settings, change_settings, changed
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer

_DEFAULTS = msgspec.structs.asdict(Settings())
_LISTS = [name for name, default in _DEFAULTS.items() if isinstance(default, tuple)]
_SWITCHES = [name for name, default in _DEFAULTS.items() if isinstance(default, bool)]


class _Name(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).lower().replace("-", "_")


@click.group()
def settings() -> None:
    """Pause, strength, engines, retention, and what is never recorded."""


@settings.command()
@json_option
def show(as_json: bool) -> None:
    """Print every setting."""
    current = Personalizer(data_folder()).settings.get()
    if as_json:
        print_json(current)
        return
    for name, value in msgspec.structs.asdict(current).items():
        click.echo(printable(f"{name:15} {msgspec.json.encode(value).decode()}"))


@settings.command("set")
@click.argument("name", type=_Name([name for name in _DEFAULTS if name not in _LISTS]))
@click.argument("value")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before old searches are forgotten.")
def set_(name: str, value: str, yes: bool) -> None:
    """Change a setting.

    \b
    paused          on: pages are neither reordered nor recorded
    strength        from 0 (site rules only) to 2; the default is 1
    compare         on: one search in ten measures whether fedps helps
    retention_days  forget searches older than this, or `off`
    """
    personalizer = Personalizer(data_folder())
    changes = {name: _parse(name, value)}
    keep_from = changed(personalizer.settings.get(), changes).keep_from()
    if not yes and keep_from and (old := personalizer.history.numbers(until=keep_from)):
        confirm(lambda: f"Forget {len(old):,} older searches now?")
    change_settings(personalizer.settings, changes)
    if forgotten := personalizer.forget_expired():
        click.echo(f"Forgot {forgotten:,} older searches.")


@settings.command()
@click.argument("name", type=_Name(_LISTS))
@click.argument("items", nargs=-1, required=True)
def add(name: str, items: tuple[str, ...]) -> None:
    """Add ITEMS to a list: engines to leave alone, or words or sites never to record."""
    Personalizer(data_folder()).settings.update(
        lambda old: changed(old, {name: (*getattr(old, name), *items)})
    )


@settings.command()
@click.argument("name", type=_Name(_LISTS))
@click.argument("items", nargs=-1, required=True)
def remove(name: str, items: tuple[str, ...]) -> None:
    """Take ITEMS off a list."""
    unwanted = set(getattr(changed(Settings(), {name: items}), name))

    def shorten(old: Settings) -> Settings:
        if missing := unwanted.difference(getattr(old, name)):
            raise click.BadParameter(f"{min(missing)!r} is not in {name}.")
        return changed(old, {name: list(set(getattr(old, name)) - unwanted)})

    Personalizer(data_folder()).settings.update(shorten)


def _parse(name: str, value: str) -> object:
    if name in _SWITCHES:
        return click.BOOL.convert(value, None, None)
    return None if value.lower() in ("off", "none", "forever") else value
