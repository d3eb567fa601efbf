"""What `fedps install` writes, and the receipt by which `fedps uninstall` removes it."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

import fedps_host
from fedps_host.installation import browsers, extension, registration
from fedps_host.installation.browsers import BROWSERS
from fedps_host.installation.registration import Registration
from fedps_host.paths import MEMBERSHIP_FILE
from fedps_host.storage.database import DATABASE_FILE
from fedps_protocol.errors import FedpsError

RECEIPT_FORMAT = 1
BUILD_FILE = "build.txt"
"""The running extension reloads itself, and so restarts the host, when this file changes."""

_DATA = (
    f"{DATABASE_FILE}*",
    "damaged-*.sqlite3*",
    MEMBERSHIP_FILE,
    "ledger.json",
    "server-models",
    ".draft-*",
    *(f"{name}.lock" for name in ("ledger", "membership", "release", "sync")),
)


class Receipt(msgspec.Struct):
    format: int = RECEIPT_FORMAT
    registrations: list[Registration] = []
    store_ids: list[str] = []
    created_folders: list[str] = []


class Installation:
    """The files of one data folder's installation. Their paths stay the same across upgrades."""

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self.folder = data_folder / "browser"
        self.extension = self.folder / "extension"
        self.firefox_package = self.folder / "fedps.xpi"
        windows = browsers.system() == "win32"
        self.launcher = self.folder / ("fedps-host.bat" if windows else "fedps-host")
        self._receipt_file = self.folder / "receipt.json"

    def receipt(self) -> Receipt:
        try:
            stored = msgspec.json.decode(self._receipt_file.read_bytes())
            if stored["format"] > RECEIPT_FORMAT:
                raise FedpsError(
                    f"{self._receipt_file} was written by a newer fedps. Upgrade fedps.",
                    code="newer_data",
                )
            return msgspec.convert(stored, Receipt)
        except (OSError, ValueError, KeyError, TypeError, msgspec.DecodeError):
            return Receipt()  # Installing again rebuilds it.

    def install(self, wanted: Iterable[Registration], store_ids: Iterable[str] = ()) -> None:
        """Add these registrations, and bring the earlier ones up to date."""
        receipt = self.receipt()
        # A profile that has been deleted is not brought back.
        earlier = [old for old in receipt.registrations if Path(old.manifest).parent.is_dir()]
        receipt.registrations = list(dict.fromkeys([*earlier, *wanted]))
        receipt.store_ids = sorted({*receipt.store_ids, *store_ids})
        manifests = {
            entry: registration.encode_manifest(entry, self.launcher, receipt.store_ids)
            for entry in receipt.registrations
        }
        with _explaining_write_errors():
            self.data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _write(self.launcher, self._launcher_script(), mode=0o700)
            self._copy_extension()
            _write(self.firefox_package, extension.store_package("firefox"))
            missing = {up for entry in manifests for up in Path(entry.manifest).parents}
            receipt.created_folders += [str(folder) for folder in missing if not folder.exists()]
            # First, so that an interrupted install can be removed too.
            _write(self._receipt_file, msgspec.json.encode(receipt))
            for entry, manifest in manifests.items():
                _write(Path(entry.manifest), manifest)
                if entry.registry_key:
                    registration.write_key(entry.registry_key, entry.manifest)

    def uninstall(self) -> list[Registration]:
        """Returns the registrations that it removed."""
        receipt = self.receipt()
        usual = [
            entry
            for browser in BROWSERS.values()
            for entry in registration.registrations(browser, self.folder)
        ]
        own = [entry for entry in {*receipt.registrations, *usual} if self._owns(entry, receipt)]
        with _explaining_write_errors():
            for entry in own:
                if entry.registry_key:
                    registration.write_key(entry.registry_key, None)
                Path(entry.manifest).unlink(missing_ok=True)
            if self.extension.exists():
                shutil.rmtree(self.extension)
            for file in (self.launcher, self.firefox_package, self._receipt_file):
                file.unlink(missing_ok=True)
        folders = [*receipt.created_folders, str(self.folder), str(self.data_folder)]
        for folder in sorted(folders, key=len, reverse=True):
            with suppress(OSError):  # Only if it is empty.
                Path(folder).rmdir()
        return own

    def is_current(self) -> bool:
        """Whether the extension's folder holds this version's files."""
        installed = extension.read_files(self.extension)
        installed.pop(BUILD_FILE, None)
        return installed == extension.read_files()

    def _owns(self, entry: Registration, receipt: Receipt) -> bool:
        """Another data folder's installation may have taken the browser over since."""
        try:
            return registration.read_manifest(entry).path == str(self.launcher)
        except FedpsError:
            return entry in receipt.registrations

    def _launcher_script(self) -> bytes:
        """Browsers pass on no useful PATH or settings, so it spells out Python and the folder."""
        python, home = sys.executable, str(self.data_folder)
        if browsers.system() == "win32":
            python, home = python.replace("%", "%%"), home.replace("%", "%%")
            lines = ["@echo off", "chcp 65001 >nul", f'set "FEDPS_HOME={home}"']
            return "\r\n".join([*lines, f'"{python}" -E -P -m fedps_host.main %*', ""]).encode()
        return os.fsencode(
            f"#!/bin/sh\nexport FEDPS_HOME={shlex.quote(home)}\n"
            f'exec {shlex.quote(python)} -E -P -m fedps_host.main "$@"\n'
        )

    def _copy_extension(self) -> None:
        """File by file: a browser drops an extension whose folder disappears for a moment."""
        files = extension.read_files()
        for name, content in files.items():
            _write(self.extension / name, content)
        for stale in extension.read_files(self.extension).keys() - {*files, BUILD_FILE}:
            (self.extension / stale).unlink()
        # Installing the package again changes its files' times, even within one version.
        installed_at = Path(fedps_host.__file__).stat().st_mtime_ns
        build = msgspec.msgpack.encode([files, self._launcher_script(), installed_at])
        _write(self.extension / BUILD_FILE, hashlib.sha256(build).hexdigest().encode())


def delete_data(folder: Path) -> list[str]:
    """Returns the names that it left, since FEDPS_HOME can name a folder with other uses."""
    with _explaining_write_errors():
        for entry in [entry for pattern in _DATA for entry in folder.glob(pattern)]:
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    with suppress(OSError):  # Only if it is empty.
        folder.rmdir()
    return sorted(entry.name for entry in folder.glob("*"))


def _write(path: Path, content: bytes, *, mode: int = 0o600) -> None:
    """A reader sees the old content or the new, never a part."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.is_file() or path.read_bytes() != content:
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(content)
            draft.chmod(mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    path.chmod(mode)


@contextmanager
def _explaining_write_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FedpsError(
            f"Cannot write {error.filename2 or error.filename}: {error.strerror}. Make its folder "
            "writable; or, if it is in the data folder, set FEDPS_HOME to another place.",
            code="storage",
        ) from error
