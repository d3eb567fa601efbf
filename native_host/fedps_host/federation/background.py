"""Syncs while the browser is open: a sleeping thread, and a short-lived child for each sync.

The host itself never trains, so that ranking shares neither its interpreter nor its memory.
"""

import random
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, Timeout

from fedps_host.federation import files
from fedps_host.federation.membership import Membership, editing_membership, read_membership
from fedps_protocol.errors import FedpsError

_FIRST_RETRY_SECONDS = 5
_LAST_RETRY_SECONDS = 6 * 3600
_LONGEST_WAIT_SECONDS = 2 * 86400

_starting = threading.Lock()
_syncers: dict[Path, "_Syncer"] = {}


def start(folder: Path) -> None:
    """Begin syncing unless some host already does. It is cheap to call again."""
    with _starting:
        if (syncer := _syncers.get(folder)) and syncer.is_alive():
            syncer.wake.set()
            return
        lock = files.lock(folder, "sync")
        with suppress(Timeout):
            lock.acquire(blocking=False)
            _syncers[folder] = _Syncer(folder, lock)
            _syncers[folder].start()


def retry_seconds(failures: int) -> float:
    return min(_FIRST_RETRY_SECONDS * 2.0 ** min(failures, 20), _LAST_RETRY_SECONDS) * (
        random.uniform(0.5, 1)
    )


class _Syncer(threading.Thread):
    def __init__(self, folder: Path, lock: BaseFileLock) -> None:
        super().__init__(daemon=True)
        self._folder, self._lock = folder, lock
        self.wake = threading.Event()

    def run(self) -> None:
        try:
            while membership := read_membership(self._folder):
                self.wake.clear()
                # A time too far ahead means that the clock was set back.
                if 0 < (delay := membership.next_sync - time.time()) < _LONGEST_WAIT_SECONDS:
                    self.wake.wait(delay)
                    continue
                try:
                    self._sync(membership)
                except FedpsError as error:
                    if error.code != "not_joined":  # The user may have left and joined again.
                        raise
        except (FedpsError, OSError) as error:
            print(f"fedps: {error}", file=sys.stderr)
        finally:
            self._lock.release()

    def _sync(self, membership: Membership) -> None:
        # The child ends when its input does, which is when this process does.
        command = [sys.executable, "-P", "-m", "fedps_host.federation.worker", str(self._folder)]
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
            | getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child:
            assert child.stdout
            suggested = child.stdout.read()
        with editing_membership(self._folder, membership) as edited:
            if not suggested:
                edited.failures = max(edited.failures, membership.failures + 1)
            delay = max(float(suggested), 1) if suggested else retry_seconds(edited.failures)
            edited.next_sync = time.time() + min(delay, _LONGEST_WAIT_SECONDS - 1)
