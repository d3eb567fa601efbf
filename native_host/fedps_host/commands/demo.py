"""`fedps demo`."""

import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fedps_host.commands.install import browser_names
from fedps_host.demo import catalog
from fedps_host.demo.browser import DemoBrowser, open_browser
from fedps_host.demo.engine import Engine
from fedps_host.installation.browsers import BROWSERS, Browser, system
from fedps_host.personalizer import Personalizer
from fedps_protocol.errors import FedpsError

_TOUR_SECONDS = 90


@click.command()
@click.option("--browser", "name", type=browser_names, help="By default, the first one found.")
@click.option(
    "--headless",
    is_flag=True,
    help="Open no window: print what the pages show, and exit. The default without a screen.",
)
@click.argument("browser_options", nargs=-1)
def demo(name: str | None, headless: bool, browser_options: tuple[str, ...]) -> None:
    """See fedps at work on an offline search engine, in a throwaway profile.

    Your own history and browser profile are not touched. Options after -- go to the browser.
    """
    browser = _choose_browser(name)
    has_screen = system() != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    headless = headless or not has_screen
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that everything is cleaned up.
    with (
        TemporaryDirectory(prefix="fedps-demo-", ignore_cleanup_errors=True) as scratch,
        Engine(touring=headless) as engine,
    ):
        threading.Thread(target=engine.serve_forever, daemon=True).start()
        folder = Path(scratch, "data")
        personalizer = Personalizer(folder)
        personalizer.import_searches(catalog.earlier_searches(engine.port))
        personalizer.database.close()
        click.echo(
            f"Starting {browser.label}, as someone who has searched for "
            f"{', '.join(catalog.EARLIER_QUERIES)}, and opened the pages about {catalog.INTEREST}."
        )
        url = engine.search_url(catalog.AMBIGUOUS_QUERIES[0])
        with open_browser(
            browser, folder, url, headless=headless, options=browser_options
        ) as opened:
            if headless:
                _print_tour(engine, opened)
                return
            click.echo(f"The engine is at {url}\nClose the browser, or press Ctrl+C, to finish.")
            with suppress(KeyboardInterrupt):
                if opened.process.wait():
                    opened.check_running()


def _choose_browser(name: str | None) -> Browser:
    for browser in [BROWSERS[name]] if name else BROWSERS.values():
        # A sandboxed browser can see neither the throwaway profile nor the host.
        if browser.program() and (name or not browser.sandboxes()):
            return browser
    raise FedpsError(
        f"Found no {BROWSERS[name].label if name else 'browser'} to run. The demo needs one of "
        f"{', '.join(one.label for one in BROWSERS.values())}, and not as a Snap or Flatpak."
    )


def _print_tour(engine: Engine, opened: DemoBrowser) -> None:
    deadline = time.monotonic() + _TOUR_SECONDS
    remaining = len(catalog.AMBIGUOUS_QUERIES)
    while remaining:
        opened.check_running()
        if time.monotonic() > deadline:
            raise FedpsError("The browser never showed the demo. Try another with --browser.")
        with suppress(queue.Empty):
            query, shown = engine.shown.get(timeout=0.2)
            remaining -= 1
            click.echo(f'\n"{query}", as the page shows it (the engine\'s rank in brackets)')
            ranked = catalog.find(query)
            for place, page in enumerate(shown, start=1):
                click.echo(f"  {place}. [{ranked.index(page) + 1}] {page.title}")
