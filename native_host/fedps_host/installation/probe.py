"""Starts the host the way a browser does, and has it rank a search."""

import io
import os
import subprocess
from pathlib import Path
from typing import Any

import msgspec

from fedps_host import framing
from fedps_host.installation import registration
from fedps_host.installation.extension import own_id
from fedps_host.installation.registration import HOST_NAME, Registration
from fedps_protocol.errors import FedpsError

_TIMEOUT_SECONDS = 60
_DESKTOP_SETTINGS = ("HOME", "USERPROFILE", "SYSTEMROOT", "COMSPEC", "LOCALAPPDATA", "TEMP")
_SEARCH = {"query": "test", "results": [{"url": f"https://{name}.example/"} for name in "ab"]}
_REQUESTS = ({"id": 1, "type": "host.hello"}, {"id": 2, "type": "search.rank", "search": _SEARCH})
REINSTALL = "Run `fedps install` again."


def probe(entry: Registration) -> dict[str, Any]:
    """The host's greeting. Raises with the cause and the remedy if a browser would get none."""
    try:
        manifest = registration.read_manifest(entry)
    except FedpsError as error:
        raise FedpsError(f"{error} {REINSTALL}") from error
    launcher = Path(manifest.path)
    if (manifest.name, manifest.type) != (HOST_NAME, "stdio") or not manifest.allows(entry.family):
        raise FedpsError(f"{entry.manifest} does not let the extension in. {REINSTALL}")
    if not launcher.is_absolute():
        raise FedpsError(f"{entry.manifest} names {launcher}, not a full path. {REINSTALL}")
    arguments = (
        [entry.manifest, own_id("firefox")]
        if entry.family == "firefox"
        else [registration.origin(own_id("chromium"))]
    )
    return _read_greeting(_run(launcher, arguments))


def _run(launcher: Path, arguments: list[str]) -> subprocess.CompletedProcess[bytes]:
    requests = io.BytesIO()
    for request in _REQUESTS:
        framing.write_frame(requests, msgspec.json.encode(request))
    # A browser started from the desktop has nothing of the shell's environment.
    settings = {name: os.environ[name] for name in _DESKTOP_SETTINGS if name in os.environ}
    path = os.path.expandvars(r"%SYSTEMROOT%\System32") if os.name == "nt" else os.defpath
    try:
        return subprocess.run(
            [launcher, *arguments],
            input=requests.getvalue(),
            capture_output=True,
            cwd=launcher.parent,
            env=settings | {"PATH": path},
            timeout=_TIMEOUT_SECONDS,
        )
    except OSError as error:
        raise FedpsError(f"Cannot start {launcher}: {error.strerror}. {REINSTALL}") from error
    except subprocess.TimeoutExpired as error:
        raise FedpsError(
            f"The host did not answer in {_TIMEOUT_SECONDS} seconds. If an import is running, "
            "let it finish."
        ) from error


def _read_greeting(run: subprocess.CompletedProcess[bytes]) -> dict[str, Any]:
    if not run.stdout:
        cause = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise FedpsError(
            f"The host exited with status {run.returncode}: {cause or 'it gave no reason'}. "
            "If Python was upgraded or moved, reinstall the fedps package. " + REINSTALL
        )
    stream = io.BytesIO(run.stdout)
    try:
        frames = [framing.read_frame(stream) or b"" for _ in _REQUESTS]
        replies = {reply["id"]: reply for reply in map(msgspec.json.decode, frames)}
    except (FedpsError, msgspec.DecodeError) as error:
        raise FedpsError(
            f"The host's output starts with {run.stdout[:60]!r}, which a browser refuses. "
            f"Remove whatever prints as Python starts. {REINSTALL}"
        ) from error
    for reply in replies.values():
        if failure := reply.get("error"):
            raise FedpsError(failure["message"], code=failure["code"])
    greeting: dict[str, Any] = replies[1]["ok"]
    return greeting
