"""`fedps install`, `fedps extension-path` and `fedps uninstall`."""

import sys
from pathlib import Path

import click

from fedps_host.installation.browsers import BROWSERS, Browser
from fedps_host.installation.checks import sandbox_warnings
from fedps_host.installation.installer import Installation, delete_data
from fedps_host.installation.probe import probe
from fedps_host.installation.registration import registrations
from fedps_host.paths import data_folder
from fedps_protocol.errors import FedpsError

browser_names = click.Choice(list(BROWSERS), case_sensitive=False)


@click.command()
@click.option("--browser", "names", type=browser_names, multiple=True, help="Only this browser.")
@click.option(
    "--user-data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="For a Chromium browser that you start with this same option.",
)
@click.option(
    "--extension-id",
    "store_ids",
    multiple=True,
    metavar="ID",
    help="Also accept the extension under the id that a store gave it.",
)
def install(names: tuple[str, ...], user_data_dir: Path | None, store_ids: tuple[str, ...]) -> None:
    """Register the host with your browsers. Run it again after an upgrade."""
    installation = Installation(data_folder())
    is_upgrade = installation.extension.is_dir()
    if user_data_dir:
        user_data_dir = user_data_dir.expanduser().absolute()
        names = names or ("chromium",)
    chosen = [BROWSERS[name] for name in names] or [
        browser for browser in BROWSERS.values() if browser.is_present()
    ]
    for warning in sandbox_warnings():
        click.echo(f"{warning.detail}\n", err=True)
    if not chosen:
        raise FedpsError(f"Found no browser. Name one with --browser: {', '.join(BROWSERS)}.")
    wanted = [
        entry
        for browser in chosen
        for entry in registrations(browser, installation.folder, user_data_dir)
    ]
    installation.install(wanted, store_ids)
    probe(wanted[0])

    for entry in wanted:
        click.echo(f"Registered with {BROWSERS[entry.browser].label}: {entry.manifest}")
    click.echo("The host starts and ranks.")
    if is_upgrade:
        click.echo("A browser that already has the extension picks this up when you return to it.")
    for browser in chosen:
        click.echo(f"\n{_next_steps(browser, installation)}")


def _next_steps(browser: Browser, installation: Installation) -> str:
    opening = f"To finish in {browser.label}:\n  1. Open {browser.extensions_page}\n"
    if browser.family == "chromium":
        return (
            f'{opening}  2. Turn on "Developer mode".\n'
            f'  3. Click "Load unpacked" and choose {installation.extension}'
        )
    return (
        f'{opening}  2. Click "Load Temporary Add-on" and choose '
        f"{installation.extension / 'manifest.json'}\n"
        "  That lasts until the browser closes: release Firefox keeps only signed add-ons.\n"
        "  To keep it in Firefox ESR, Developer Edition or LibreWolf, set\n"
        "  xpinstall.signatures.required to false in about:config. Then, in about:addons, click\n"
        f'  the cog, "Install Add-on From File", and choose {installation.firefox_package}'
    )


@click.command("extension-path")
def extension_path() -> None:
    """Print the folder from which browsers load the extension."""
    folder = Installation(data_folder()).extension
    click.echo(folder)
    if not folder.is_dir():
        click.echo("It does not exist yet. Run `fedps install`.", err=True)


@click.command()
@click.option("--purge", is_flag=True, help="Also delete your history, profile and settings.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting them.")
def uninstall(purge: bool, yes: bool) -> None:
    """Remove all that `fedps install` wrote. Your data stays, unless you add --purge."""
    folder = data_folder()
    if purge and not yes and sys.stdin.isatty():
        click.confirm(f"Delete your history, profile and settings in {folder}?", abort=True)
    for manifest in sorted({entry.manifest for entry in Installation(folder).uninstall()}):
        click.echo(f"Removed {manifest}")
    if purge:
        others = ", ".join(delete_data(folder))
        click.echo(f"Deleted your data in {folder}." + (others and f" Left there: {others}."))
    elif folder.exists():
        click.echo(f"Your data is still in {folder}. `fedps uninstall --purge` deletes it.")
    click.echo("Last, remove fedps on each browser's extensions page.")
