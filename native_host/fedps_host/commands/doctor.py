"""`fedps doctor`."""

import click

from fedps_host.commands.output import json_option, print_json
from fedps_host.installation.checks import examine
from fedps_host.installation.installer import Installation
from fedps_host.paths import data_folder

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Find out why fedps does not work, and how to fix it.

    Starts the host as each browser would. Exits with status 1 if it finds a fault.
    """
    findings = []
    for finding in examine(Installation(data_folder())):
        findings.append(finding)
        if not as_json:
            status = click.style(f"{finding.status:8}", fg=_COLOURS[finding.status])
            click.echo(f"{status} {finding.subject}: {finding.detail}")
    if as_json:
        print_json(findings)
    if any(finding.status == "fault" for finding in findings):
        raise SystemExit(1)
