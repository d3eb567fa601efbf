"""A real host process, spoken to as a browser would."""

import json
import os
import struct
import subprocess
import sys


def frame(payload):
    return struct.pack("=I", len(payload)) + payload


class NativeHost:
    def __init__(self, folder, *, wrapper=(), env=None):
        self.process = subprocess.Popen(
            [*wrapper, sys.executable, "-m", "fedps_host.main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**(os.environ if env is None else env), "FEDPS_HOME": str(folder)},
        )
        self._sent = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, request_type, **fields):
        self._sent += 1
        self.write(frame(json.dumps({"id": self._sent, "type": request_type, **fields}).encode()))
        return self._sent

    def receive(self):
        """The next reply, or None if the host has ended."""
        header = self.process.stdout.read(4)
        if len(header) < 4:
            return None
        return json.loads(self.process.stdout.read(struct.unpack("=I", header)[0]))

    def call(self, request_type, **fields):
        request_id = self.send(request_type, **fields)
        reply = self.receive()
        assert reply and reply["id"] == request_id and "ok" in reply, reply
        return reply["ok"]

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self.process.stdout.close()


def fedps(*arguments, folder=None, check=True, **options):
    """Run the command line, on `folder` or else on the test's own data folder."""
    env = {**os.environ, **({"FEDPS_HOME": str(folder)} if folder else {})}
    command = [sys.executable, "-m", "fedps_host", *map(str, arguments)]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", **options)
    assert not check or done.returncode == 0, done.stderr
    return done
