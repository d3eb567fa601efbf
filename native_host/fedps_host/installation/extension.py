"""The extension's files, its ids, and the packages that stores take."""

import base64
import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

from fedps_host.installation.browsers import Family

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL, _IN_CHECKOUT = _PACKAGE / "extension", _PACKAGE.parents[1] / "extension"
SOURCE = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def read_files(folder: Path = SOURCE) -> dict[str, bytes]:
    """Each file's content by its relative path, without what file managers leave behind."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith(".")
    }


def read_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((SOURCE / "manifest.json").read_bytes())
    return manifest


def own_id(family: Family) -> str:
    """The id that these browsers give the extension when it does not come from a store."""
    manifest = read_manifest()
    if family == "firefox":
        return str(manifest["browser_specific_settings"]["gecko"]["id"])
    digest = hashlib.sha256(base64.b64decode(manifest["key"])).hexdigest()[:32]
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest)


def store_package(family: Family) -> bytes:
    """A zip without the manifest keys that this family's store refuses. Always the same bytes."""
    manifest = read_manifest()
    del manifest["key"]
    if family == "firefox":
        del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
    else:
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    files = read_files() | {"manifest.json": json.dumps(manifest, indent=2).encode()}
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return package.getvalue()
