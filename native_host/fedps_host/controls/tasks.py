"""What the extension can ask for that may take long, and so runs in a child process."""

import msgspec

from fedps_host.controls.forgetting import Selection

TASK_VARIABLE = "FEDPS_TASK"
"""Carries the task to the child. Arguments would show a text to forget to every local user."""


class _Task(msgspec.Struct, tag_field="kind", forbid_unknown_fields=True):
    pass


class Import(_Task, tag="import"):
    name: str


class ImportRules(_Task, tag="import_rules"):
    name: str


class Restore(_Task, tag="restore"):
    name: str


class Export(_Task, tag="export"):
    pass


class ExportRules(_Task, tag="export_rules"):
    pass


class Backup(_Task, tag="backup"):
    pass


class Forget(_Task, tag="forget"):
    selection: Selection
    dry_run: bool = False


class SetRetention(_Task, tag="set_retention"):
    days: int | None


class RemoveInterest(_Task, tag="remove_interest"):
    words: list[str]


class RestoreInterest(_Task, tag="restore_interest"):
    words: list[str]


Task = (
    Import
    | ImportRules
    | Restore
    | Export
    | ExportRules
    | Backup
    | Forget
    | SetRetention
    | RemoveInterest
    | RestoreInterest
)


class Failure(msgspec.Struct):
    code: str
    message: str


class Progress(msgspec.Struct, omit_defaults=True):
    """A child reports a line of this now and then. The last has a result or an error."""

    done: int
    total: int
    result: object = None
    error: Failure | None = None
