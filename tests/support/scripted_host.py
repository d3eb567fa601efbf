"""A native host that ranks as a test tells it to, for tests of the page rather than the model."""

import json
import shlex
import sys
import time
from pathlib import Path

from fedps_host.framing import read_frame, write_frame


class ScriptedHost:
    """Takes the real host's place in a browser that has not started yet. It reverses each list."""

    def __init__(self, browser):
        self._script = browser.folder / "host-script.json"
        self._log = browser.folder / "host-requests.jsonl"
        self.reset()
        command = shlex.join([sys.executable, __file__, str(self._script), str(self._log)])
        browser.installation.launcher.write_text(f"#!/bin/sh\nexec {command}\n")

    def reset(self):
        self._log.write_text("")
        self.behave()

    def behave(self, **changes):
        script = {
            "blocked": [],
            "delay": 0,
            "protocol": 1,
            "exit_on": None,
            "refuse": None,
        } | changes
        draft = self._script.with_suffix(".draft")
        draft.write_text(json.dumps(script))
        draft.replace(self._script)

    def has_started(self):
        return bool(self._log.read_text())

    def requests(self, request_type):
        """The searches that came in requests of this type."""
        requests = map(json.loads, self._log.read_text().split("\n")[:-1])
        return [request["search"] for request in requests if request["type"] == request_type]

    def searches(self):
        """The latest state of each recorded search."""
        return list({search["id"]: search for search in self.requests("search.record")}.values())


def _serve(script_file, log_file):
    while frame := read_frame(sys.stdin.buffer):
        request, script = json.loads(frame), json.loads(script_file.read_text())
        if request["type"] == script["exit_on"]:
            sys.exit(1)
        if request["type"] == script["refuse"]:
            _reply(request, error={"code": "storage", "message": "The disk is full."})
            continue
        with log_file.open("a") as log:
            log.write(json.dumps(request) + "\n")
        answer = {}
        if request["type"] == "host.hello":
            answer = {"protocol": script["protocol"], "version": "0", "notices": []}
        elif request["type"] == "search.rank":
            time.sleep(script["delay"])
            order = list(range(len(request["search"]["results"])))[::-1]
            answer = {"order": order, "blocked": script["blocked"]}
        _reply(request, ok=answer)


def _reply(request, **body):
    write_frame(sys.stdout.buffer, json.dumps({"id": request["id"], **body}).encode())


if __name__ == "__main__":
    _serve(*map(Path, sys.argv[1:]))
