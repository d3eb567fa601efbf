"""A real `fedps-server` process on a free loopback port."""

import base64
import json
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing
from pathlib import Path

import numpy as np

from fedps_protocol.manifest import (
    FROZEN_FILES,
    MANIFEST_FILE,
    WEIGHTS_FILE,
    describe_model,
    encode_manifest,
)
from fedps_protocol.weights import Tensor, Weights, decode_weights, encode_weights
from fedps_server.storage import enrolment, versions
from fedps_server.storage.database import Database


def eventually(probe, seconds=60):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found


def fedps_server(*arguments, check=True):
    command = [sys.executable, "-m", "fedps_server", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert not check or done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def write_blank_model(folder, size=8):
    """A model of `size` zero weights: enough for a server, though no host could rank with it."""
    folder.mkdir(parents=True)
    files = {name: name.encode() for name in FROZEN_FILES}
    manifest = describe_model(files, [Tensor("all", (size,), "mix", spread=1.0)])
    weights = Weights(manifest.identity, 0, np.zeros(size, np.float32))
    files |= {MANIFEST_FILE: encode_manifest(manifest), WEIGHTS_FILE: encode_weights(weights)}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


class ServerProcess:
    def __init__(self, folder, *options, settings=""):
        self.folder, self.options, self.port = Path(folder), options, 0
        self.log_path = self.folder.with_suffix(".log")
        self.folder.mkdir(parents=True, exist_ok=True)
        if settings:
            (self.folder / "server.toml").write_text(settings)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        assert "traceback" not in self.log_path.read_text().lower(), self.log_path.read_text()

    def start(self):
        """After a stop, this listens on the same port again."""
        command = ["run", "--data", self.folder, "--port", self.port, *self.options]
        with self.log_path.open("a") as log:
            earlier = len(self.events("listening"))
            self.process = subprocess.Popen(
                [sys.executable, "-m", "fedps_server", *map(str, command)], stderr=log
            )
        eventually(lambda: self.events("listening")[earlier:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.log_path.read_text()
        self.url = self.events("listening")[-1]["address"]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait(60)

    def events(self, name):
        lines = self.log_path.read_text().split("\n")[:-1]
        events = (json.loads(line) for line in lines if line.startswith("{"))
        return [event for event in events if event["event"] == name]

    def command(self, name, *arguments, check=True):
        return fedps_server(name, "--data", self.folder, *arguments, check=check)

    def status(self):
        return json.loads(self.command("status", "--json").stdout)

    def database(self):
        return closing(Database(self.folder))

    def invite(self, uses=1):
        with self.database() as database:
            return enrolment.invite(database, uses=uses, expires=time.time() + 3600)

    @property
    def password(self):
        with self.database() as database:
            return database.get("status_password", str)

    def get(self, path, *, password=None, headers=()):
        """An HTTP response, whatever its status."""
        headers = dict(headers)
        if password is not None:
            headers["Authorization"] = f"Basic {base64.b64encode(f':{password}'.encode()).decode()}"
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", headers=headers)
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as error:
            return error

    def metric(self, name):
        lines = self.get("/metrics", password=self.password).read().decode().splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)

    def values(self):
        """The latest weights, released or not."""
        with self.database() as database:
            latest = versions.latest(database)
            data, identity = versions.read_file(database, latest.sha256), latest.identity
            layout = versions.layout(database, identity)
        return decode_weights(data, identity=identity, layout=layout).values
