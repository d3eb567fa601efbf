"""The child process that does one background sync, and prints the seconds until the next."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from fedps_protocol.errors import FedpsError


def main() -> None:
    if sys.platform != "win32":
        os.nice(19)
    threading.Thread(target=_end_with_host, daemon=True).start()
    # Imported only now, so that loading the libraries is at low priority too.
    from fedps_host.federation.sync import sync
    from fedps_host.personalizer import Personalizer

    with suppress(FedpsError):  # `sync` leaves the cause where the dashboard shows it.
        print(sync(Personalizer(Path(sys.argv[1])), wait=None).next_sync_seconds, flush=True)


def _end_with_host() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    # The browser logs standard error, and an exception's message could quote a query.
    sys.excepthook = lambda kind, *_: print(f"fedps: sync: {kind.__name__}", file=sys.stderr)
    main()
