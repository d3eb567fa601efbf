"""The program that a browser starts. It speaks on standard input and output."""

import os
import sys

from fedps_host.paths import data_folder
from fedps_host.personalizer import Personalizer
from fedps_host.service import Service


def main() -> None:
    os.umask(0o077)
    # One stray print would corrupt the stream, so only this copy leads to the browser.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    Service(Personalizer(data_folder()), replies).serve(sys.stdin.buffer)


if __name__ == "__main__":
    main()
