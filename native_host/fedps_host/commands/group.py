"""A command group that imports only the command being run, and reports errors plainly."""

import pkgutil
from collections.abc import Mapping
from typing import Any

import click

from fedps_protocol.errors import FedpsError


class LazyGroup(click.Group):
    def __init__(self, *args: Any, targets: Mapping[str, str], **options: Any) -> None:
        """`targets` maps each command's name to its "module:attribute"."""
        super().__init__(*args, context_settings={"help_option_names": ["-h", "--help"]}, **options)
        self._targets = targets

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._targets)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        target = self._targets.get(cmd_name)
        return pkgutil.resolve_name(target) if target else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FedpsError as error:
            raise click.ClickException(str(error)) from error
