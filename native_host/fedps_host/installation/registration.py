"""The manifest, and on Windows the registry key, by which a browser finds the host."""

import json
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from fedps_host.installation import browsers
from fedps_host.installation.browsers import BROWSERS, Browser, Family
from fedps_host.installation.extension import own_id
from fedps_protocol.errors import FedpsError

HOST_NAME = "org.fedps.host"


class Registration(msgspec.Struct, frozen=True):
    browser: str
    manifest: str
    registry_key: str | None = None
    host_name: str = HOST_NAME

    @property
    def family(self) -> Family:
        return BROWSERS[self.browser].family


class HostManifest(msgspec.Struct):
    name: str
    path: str
    type: str
    allowed_origins: list[str] = []
    allowed_extensions: list[str] = []

    def allows(self, family: Family) -> bool:
        if family == "firefox":
            return own_id(family) in self.allowed_extensions
        return origin(own_id(family)) in self.allowed_origins


def registrations(
    browser: Browser, own_folder: Path, user_data_dir: Path | None = None, name: str = HOST_NAME
) -> list[Registration]:
    """Everywhere that `browser` must find a manifest."""
    if user_data_dir and browser.family == "firefox":
        raise FedpsError(f"Leave out --user-data-dir: {browser.label}'s profiles share one host.")
    if browsers.system() == "win32":
        manifest = str(own_folder / f"{browser.family}.json")
        keys = (rf"Software\{key}\NativeMessagingHosts\{name}" for key in browser.windows)
        return [Registration(browser.name, manifest, key, name) for key in keys]
    folders = [user_data_dir / "NativeMessagingHosts"] if user_data_dir else browser.host_folders()
    return [Registration(browser.name, str(one / f"{name}.json"), None, name) for one in folders]


def id_family(extension_id: str) -> Family:
    if re.fullmatch(r"[a-p]{32}", extension_id):
        return "chromium"
    if re.fullmatch(r"\{[0-9a-fA-F-]{36}\}|[\w.-]*@[\w.-]+", extension_id):
        return "firefox"
    raise FedpsError(
        f"{extension_id!r} is not an extension id. Chromium's are 32 letters from a to p; "
        "Firefox's look like name@example.org or a UUID in braces."
    )


def origin(extension_id: str) -> str:
    return f"chrome-extension://{extension_id}/"


def encode_manifest(entry: Registration, launcher: Path, store_ids: Iterable[str]) -> bytes:
    family = entry.family
    ids = [own_id(family), *(other for other in store_ids if id_family(other) == family)]
    allowed = (
        {"allowed_extensions": ids}
        if family == "firefox"
        else {"allowed_origins": list(map(origin, ids))}
    )
    host = {"name": entry.host_name, "description": "fedps", "path": str(launcher), "type": "stdio"}
    return json.dumps(host | allowed, indent=2).encode() + b"\n"


def read_manifest(registration: Registration) -> HostManifest:
    """The manifest that the browser would read."""
    path: str | None = registration.manifest
    if registration.registry_key and not (path := read_key(registration.registry_key)):
        raise FedpsError(rf"The registry key HKCU\{registration.registry_key} is missing.")
    try:
        return msgspec.json.decode(Path(str(path)).read_bytes(), type=HostManifest)
    except OSError as error:
        raise FedpsError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, msgspec.DecodeError) as error:
        raise FedpsError(f"{path} is damaged: {error}.") from error


def read_key(key: str) -> str | None:
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError):
            return winreg.QueryValue(winreg.HKEY_CURRENT_USER, key)
    return None


def write_key(key: str, value: str | None) -> None:
    """None deletes the key."""
    if sys.platform == "win32":
        import winreg

        if value is not None:
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)
        elif read_key(key) is not None:
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
