"""The child process of a task: a file in on standard input, a file out on standard output, and
progress on standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO, assert_never

import msgspec

from fedps_host.controls import tasks
from fedps_host.controls.backup import export_history, restore_backup, write_backup
from fedps_host.controls.forgetting import forget
from fedps_host.controls.importing import import_history
from fedps_host.controls.interests import remove_interests, restore_interest
from fedps_host.controls.rule_lists import format_list, import_list
from fedps_host.controls.rules import Rules
from fedps_host.controls.settings import change_settings
from fedps_host.history.records import Search
from fedps_host.imports.files import read_file
from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer
from fedps_protocol.errors import FedpsError

_REPORT_EVERY_SECONDS = 0.1
_UNSUPPORTED_SHOWN = 500


def run(personalizer: Personalizer, task: tasks.Task, given: BinaryIO, made: BinaryIO) -> object:
    rules = Rules(personalizer.database)
    match task:
        case tasks.Import(name):
            return import_history(personalizer, read_file(given, name), _track)
        case tasks.ImportRules(name):
            listed = import_list(rules, given, name)
            # All of them might not fit into one reply.
            shown = listed.unsupported[:_UNSUPPORTED_SHOWN]
            more = len(listed.unsupported) - len(shown)
            return msgspec.structs.asdict(listed) | {"unsupported": shown, "more": more}
        case tasks.Restore(name):
            return restore_backup(personalizer, given, name, _track)
        case tasks.Export():
            return {"searches": export_history(personalizer, made, _track)}
        case tasks.ExportRules():
            made.write(format_list(rules.listed()).encode())
            return {}
        case tasks.Backup():
            return {"searches": write_backup(personalizer, made, _track)}
        case tasks.Forget(selection, dry_run):
            return forget(personalizer, selection, dry_run=dry_run)
        case tasks.SetRetention(days):
            change_settings(personalizer.settings, {"retention_days": days})
            return {"searches": personalizer.forget_expired()}
        case tasks.RemoveInterest(words):
            return {"searches": remove_interests(personalizer, [words])}
        case tasks.RestoreInterest(words):
            restore_interest(personalizer, words)
            return {}
        case _:
            assert_never(task)


def main() -> None:
    task = msgspec.json.decode(os.environ[tasks.TASK_VARIABLE], type=tasks.Task)
    try:
        result = run(Personalizer(data_folder()), task, sys.stdin.buffer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        _report(tasks.Progress(1, 1, result))
    except FedpsError as error:
        _report(tasks.Progress(0, 0, error=tasks.Failure(error.code, str(error))))
    except OSError as error:
        _report(tasks.Progress(0, 0, error=tasks.Failure("storage", f"{error.strerror}.")))


def _track(searches: Iterable[Search], total: int) -> Iterator[Search]:
    due = 0.0
    for done, search in enumerate(searches):
        if (now := time.monotonic()) >= due:
            due = now + _REPORT_EVERY_SECONDS
            _report(tasks.Progress(done, total))
        yield search


def _report(progress: tasks.Progress) -> None:
    with suppress(OSError):  # The browser has closed. The work is still worth finishing.
        os.write(sys.stderr.fileno(), b"\n" + msgspec.json.encode(progress) + b"\n")


if __name__ == "__main__":
    main()
