"""A task in a low-priority child process, where it cannot hold up a ranking."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import msgspec

from fedps_host.controls.tasks import TASK_VARIABLE, Failure, Progress, Task
from fedps_protocol.errors import FedpsError

MAX_UPLOAD_BYTES = 4 * 1024**3

_NICENESS = 10


class Job:
    """Its two files have no names, so not even a crash leaves them in the data folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._given = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._made = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._started = False
        self.progress = Progress(0, 0)
        self.finished = threading.Event()

    @property
    def is_running(self) -> bool:
        return self._started and not self.finished.is_set()

    def upload(self, data: bytes) -> None:
        self._require_new()
        if self._given.tell() + len(data) > MAX_UPLOAD_BYTES:
            raise FedpsError(
                f"The file is over {MAX_UPLOAD_BYTES:,} bytes. Use the command line for it.",
                code="too_large",
            )
        try:
            self._given.write(data)
            self._given.flush()
        except OSError as error:
            raise FedpsError(f"Cannot store the file: {error.strerror}.", code="storage") from error

    def start(self, task: Task) -> None:
        self._require_new()
        self._given.seek(0)
        in_ascii = json.dumps(msgspec.to_builtins(task))  # The locale may have no other characters.
        own = {"FEDPS_HOME": str(self._folder), TASK_VARIABLE: in_ascii}
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "fedps_host.controls.worker"],
            stdin=self._given,
            stdout=self._made,
            stderr=subprocess.PIPE,
            env=os.environ | own,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        self._started = True
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, child.pid, _NICENESS)
        threading.Thread(target=self._follow, args=[child], daemon=True).start()

    def download(self, offset: int, length: int) -> bytes:
        if not self.finished.is_set():
            raise FedpsError("The job has not finished.")
        self._made.seek(offset)
        return self._made.read(length)

    def close(self) -> None:
        """A running child has its own hold on the files, and carries on."""
        for file in (self._given, self._made):
            with suppress(OSError):
                file.close()

    def _require_new(self) -> None:
        if self._started:
            raise FedpsError("The job has already started.")

    def _follow(self, child: subprocess.Popen[bytes]) -> None:
        with child:
            for line in child.stderr or ():
                with suppress(ValueError, msgspec.DecodeError):  # A library's warning, say.
                    progress = msgspec.json.decode(line, type=Progress)
                    if progress.result is not None or progress.error:
                        self.finished.set()
                    self.progress = progress
        self.finished.set()
        if self.progress.result is None and not self.progress.error:
            message = f"The task stopped with status {child.returncode}. Try it again."
            self.progress = Progress(0, 0, error=Failure("internal", message))
