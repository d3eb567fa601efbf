"""What the server benchmarks share: readings of a process, and a way to end one."""

from contextlib import contextmanager
from pathlib import Path

import psutil


def cpu_seconds(process):
    times = psutil.Process(process.pid).cpu_times()
    return times.user + times.system


def peak_megabytes(process):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


@contextmanager
def ending(process):
    try:
        yield process
    finally:
        process.kill()
        process.wait()
