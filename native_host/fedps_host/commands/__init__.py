"""The `fedps` command."""

import click

from fedps_host import __version__
from fedps_host.commands.group import LazyGroup

_COMMANDS = {
    "demo": "demo:demo",
    "install": "install:install",
    "extension-path": "install:extension_path",
    "uninstall": "install:uninstall",
    "doctor": "doctor:doctor",
    "status": "status:status",
    "rerank": "rerank:rerank",
    "history": "history:history",
    "rules": "rules:rules",
    "interests": "profile:interests",
    "helping": "profile:helping",
    "settings": "settings:settings",
    "decoys": "decoys:decoys",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "join": "federation:join",
    "leave": "federation:leave",
    "sync": "federation:sync",
}


@click.group(
    "fedps",
    cls=LazyGroup,
    targets={name: f"{__name__}.{target}" for name, target in _COMMANDS.items()},
)
@click.version_option(__version__)
def main() -> None:
    """Personalized search that keeps your history on your own machine."""
