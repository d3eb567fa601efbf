"""What `fedps doctor` checks. Each fault's message ends with its remedy."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from fedps_host import __version__
from fedps_host.installation.browsers import BROWSERS
from fedps_host.installation.extension import own_id
from fedps_host.installation.installer import Installation
from fedps_host.installation.probe import REINSTALL, probe
from fedps_host.installation.registration import Registration, registrations
from fedps_host.paths import MEMBERSHIP_FILE, SHIPPED_MODEL
from fedps_host.storage.database import DATABASE_FILE
from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import MANIFEST_FILE, decode_manifest

_REINSTALL_PACKAGE = "Reinstall the fedps package."


class Finding(msgspec.Struct, frozen=True):
    subject: str
    status: Literal["ok", "warning", "fault"]
    detail: str


def examine(installation: Installation) -> Iterator[Finding]:
    folder = installation.data_folder
    yield _check("Model files", _check_model)
    # Before any host starts, since a host sets a damaged database aside.
    yield _check("Database", partial(_check_database, folder))
    yield _check("Extension", partial(_check_extension, installation))
    yield from _examine_browsers(installation)
    yield _check("Server", partial(_check_server, folder))


def sandbox_warnings() -> Iterator[Finding]:
    for browser in BROWSERS.values():
        for kind in browser.sandboxes():
            yield Finding(f"{browser.label} ({kind})", "warning", browser.sandbox_advice(kind))


def _check(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, "ok", check())
    except FedpsError as error:
        return Finding(subject, "fault", str(error))


def _check_model() -> str:
    try:
        manifest = decode_manifest((SHIPPED_MODEL / MANIFEST_FILE).read_bytes())
        for name, expected in manifest.sha256.items():
            if hashlib.sha256((SHIPPED_MODEL / name).read_bytes()).hexdigest() != expected:
                raise FedpsError(f"{SHIPPED_MODEL / name} is damaged.")
        from fedps_host.ranking.model import Model

        Model(SHIPPED_MODEL).load_scoring_graph()
    except (OSError, ImportError, FedpsError) as error:
        raise FedpsError(f"{error} {_REINSTALL_PACKAGE}") from error
    return f"Intact, with identity {manifest.identity[:12]}."


def _check_database(folder: Path) -> str:
    path = folder / DATABASE_FILE
    if not path.exists():
        return f"None yet. The first search creates {path}."
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        raise FedpsError(f"Cannot use {path}: {error}. Make it and its folder writable.") from error
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise FedpsError(
            f"{path} is damaged ({verdict}). The host sets such a file aside and starts a new "
            "one; bring your history back with `fedps history import`."
        )
    return f"{path} is sound."


def _check_extension(installation: Installation) -> str:
    if not installation.extension.is_dir():
        raise FedpsError("Not installed. Run `fedps install`.")
    if not installation.is_current():
        raise FedpsError(f"{installation.extension} is not fedps {__version__}'s. {REINSTALL}")
    return f"Version {__version__}, in {installation.extension}."


def _examine_browsers(installation: Installation) -> Iterator[Finding]:
    try:
        registered = installation.receipt().registrations
    except FedpsError as error:
        yield Finding("Browsers", "fault", str(error))
        return
    notices: dict[str, None] = {}

    def check_host(entry: Registration) -> str:
        greeting = probe(entry)
        if greeting["version"] != __version__:
            raise FedpsError(f"It starts fedps {greeting['version']}, not this one. {REINSTALL}")
        if Path(greeting["data_folder"]) != installation.data_folder:
            raise FedpsError(f"It keeps its data in {greeting['data_folder']}. {REINSTALL}")
        notices.update(dict.fromkeys(greeting["notices"]))
        return f"The host starts and ranks, through {entry.manifest}."

    for browser in BROWSERS.values():
        own = [entry for entry in registered if entry.browser == browser.name]
        for entry in own:
            yield _check(browser.label, partial(check_host, entry))
            if _lacks_extension(entry, installation):
                advice = f"The extension is not loaded yet: see {browser.extensions_page}."
                yield Finding(browser.label, "warning", advice)
        usual = registrations(browser, installation.folder)
        if browser.is_present() and not set(usual) <= set(own):
            advice = f"Not registered. Run `fedps install --browser {browser.name}`."
            yield Finding(browser.label, "warning" if registered else "fault", advice)
    yield from sandbox_warnings()
    for notice in notices:
        yield Finding("Host", "warning", notice)


def _lacks_extension(entry: Registration, installation: Installation) -> bool:
    """True only where a Chromium's profiles can be read, and none of them names the extension."""
    ids = [own_id("chromium"), *installation.receipt().store_ids]
    settings = [
        file.read_bytes() for file in Path(entry.manifest).parents[1].glob("*/*Preferences")
    ]
    return bool(settings) and not any(one.encode() in text for one in ids for text in settings)


def _check_server(folder: Path) -> str:
    if not (folder / MEMBERSHIP_FILE).exists():
        return "Not joined to one, so there is none to check."
    from fedps_host.federation.check import check_server

    return check_server(folder)
