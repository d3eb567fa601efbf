"""The export of the history, and the backup: a zip of it with all else that shapes rankings."""

import zipfile
from typing import IO, BinaryIO, cast

import msgspec

from fedps_host.controls.importing import Imported, Track, import_history
from fedps_host.controls.interests import remove_interests
from fedps_host.controls.lessons import Words
from fedps_host.controls.rules import Rule, Rules
from fedps_host.controls.settings import Settings, changed
from fedps_host.imports.files import BACKUP_MEMBER, read_search_log, unpacking
from fedps_host.personalizer import Personalizer
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import decode_weights, encode_weights

FORMAT = 1

_HISTORY_MEMBER = "history.jsonl"
_MAX_CONTENTS_BYTES = 200_000_000


class _Format(msgspec.Struct):
    format: int


class _Contents(_Format):
    settings: Settings
    rules: list[Rule]
    removed_interests: list[Words]
    model: str
    weights: bytes | None
    """Those in use, unless they are the model's starter weights."""


class Restored(Imported):
    rules: int = 0


def export_history(personalizer: Personalizer, file: IO[bytes], track: Track) -> int:
    with personalizer.database.reading():
        count = personalizer.history.count()
        for search in track((search for _, search in personalizer.history.between()), count):
            file.write(msgspec.json.encode(search) + b"\n")
    return count


def write_backup(personalizer: Personalizer, file: BinaryIO, track: Track) -> int:
    with (
        personalizer.database.reading(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        contents = _Contents(
            FORMAT,
            personalizer.settings.get(),
            list(Rules(personalizer.database).listed()),
            list(personalizer.removed_interests.get()),
            personalizer.model.identity,
            encode_weights(personalizer.weights) if _has_own_weights(personalizer) else None,
        )
        archive.writestr(BACKUP_MEMBER, msgspec.json.encode(contents))
        with archive.open(_HISTORY_MEMBER, "w", force_zip64=True) as log:
            return export_history(personalizer, log, track)


def restore_backup(personalizer: Personalizer, file: BinaryIO, name: str, track: Track) -> Restored:
    """Merges all or nothing. Where both sides made a choice, this computer's stands."""
    if not zipfile.is_zipfile(file):
        raise FedpsError(f"{name} is not a whole fedps backup. A search log is imported instead.")
    with unpacking(name), zipfile.ZipFile(file) as archive:
        contents = _read_contents(archive, name)
        log = read_search_log(cast(BinaryIO, archive.open(_HISTORY_MEMBER)), name)
        with personalizer.database.writing():
            was_empty = not personalizer.history.count()
            remove_interests(personalizer, contents.removed_interests)
            # Before the settings: a never-record list does not reach back to earlier searches.
            imported = import_history(personalizer, log, track)
            personalizer.settings.update(lambda own: _merge(own, contents.settings, was_empty))
            rules = Rules(personalizer.database).add(contents.rules, overwrite=False)
            _adopt_weights(personalizer, contents)
    return Restored(imported.added, imported.already_held, imported.left_out, rules)


def _read_contents(archive: zipfile.ZipFile, name: str) -> _Contents:
    if not {BACKUP_MEMBER, _HISTORY_MEMBER} <= set(archive.namelist()):
        raise FedpsError(f"{name} is not a fedps backup. A Takeout archive is imported instead.")
    if archive.getinfo(BACKUP_MEMBER).file_size > _MAX_CONTENTS_BYTES:
        raise FedpsError(f"{name}: the rules and settings exceed {_MAX_CONTENTS_BYTES:,} bytes.")
    with archive.open(BACKUP_MEMBER) as member:
        text = member.read(_MAX_CONTENTS_BYTES).decode("utf-8-sig")
    try:
        if (found := msgspec.json.decode(text, type=_Format).format) > FORMAT:
            raise FedpsError(
                f"{name} was made by a newer fedps (format {found}). Upgrade fedps to restore it.",
                code="newer_data",
            )
        return msgspec.json.decode(text, type=_Contents)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FedpsError(f"{name} is damaged: {error}.") from error


def _merge(own: Settings, theirs: Settings, was_empty: bool) -> Settings:
    changes: dict[str, object] = {}
    for name, default in msgspec.structs.asdict(Settings()).items():
        if isinstance(default, tuple):
            changes[name] = (*getattr(own, name), *getattr(theirs, name))
        elif getattr(own, name) == default:
            changes[name] = getattr(theirs, name)
    changes.pop("paused", None)
    if not was_empty:  # Another computer's limit must not delete this one's history.
        changes.pop("retention_days", None)
    return changed(own, changes)


def _adopt_weights(personalizer: Personalizer, contents: _Contents) -> None:
    model = personalizer.model
    if contents.weights and contents.model == model.identity and not _has_own_weights(personalizer):
        layout = model.manifest.layout
        personalizer.adopt(decode_weights(contents.weights, identity=model.identity, layout=layout))


def _has_own_weights(personalizer: Personalizer) -> bool:
    return personalizer.weights is not personalizer.model.starter
