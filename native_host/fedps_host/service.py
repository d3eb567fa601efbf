"""The host's loop: read a request, run it in its lane, reply."""

import queue
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

import msgspec

from fedps_host import framing
from fedps_host.paths import MEMBERSHIP_FILE
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Lane, Route, find_route
from fedps_protocol.errors import FedpsError

_Job = Callable[[], None]
_MAX_WAITING = 1000


class _Envelope(msgspec.Struct):
    id: int | None = None
    type: Any = None


class Service:
    def __init__(self, personalizer: Personalizer, replies: BinaryIO) -> None:
        self._personalizer = personalizer
        self._replies = replies
        self._reply_lock = threading.Lock()
        self._lanes: dict[Lane, queue.Queue[_Job]] = {}

    def serve(self, requests: BinaryIO) -> None:
        """Answer until the input ends, then finish the writes that were accepted."""
        while self._take(requests):
            if "writes" not in self._lanes:
                self._submit("writes", self._tend)
        for lane in ("reads", "writes"):
            if lane in self._lanes:
                self._lanes[lane].join()

    def _take(self, requests: BinaryIO) -> bool:
        request_id = None
        try:
            frame = framing.read_frame(requests)
            if frame is None:
                return False
            envelope = _decode(frame, _Envelope)
            request_id = envelope.id
            route = find_route(str(envelope.type))
            job = partial(self._answer, request_id, route, _decode(frame, route.request))
            if route.lane == "at_once":
                job()
            else:
                self._submit(route.lane, job)
        except framing.OversizedFrameError as error:
            self._send(request_id, "error", _describe(error))
            framing.skip_frame(requests, error.length)
        except Exception as error:
            self._send(request_id, "error", _describe(error))
        return True

    def _answer(self, request_id: int | None, route: Route[Any], request: object) -> None:
        try:
            self._send(request_id, "ok", route.handle(self._personalizer, request))
        except Exception as error:
            self._send(request_id, "error", _describe(error))
        if route.lane == "writes" and self._lanes["writes"].empty():
            self._tend()

    def _tend(self) -> None:
        """Get ready for the next search, and start syncing if the user has joined a server."""
        try:
            self._personalizer.prepare()
            folder = self._personalizer.database.folder
            if folder and (folder / MEMBERSHIP_FILE).exists():
                from fedps_host.federation import background

                background.start(folder)
        except Exception as error:
            print(f"fedps: {_describe(error)['message']}", file=sys.stderr)

    def _submit(self, lane: Lane, job: _Job) -> None:
        if lane not in self._lanes:
            self._lanes[lane] = queue.Queue(_MAX_WAITING)
            threading.Thread(target=_work, args=[self._lanes[lane]], daemon=True).start()
        try:
            self._lanes[lane].put_nowait(job)
        except queue.Full:
            raise FedpsError(f"{_MAX_WAITING} requests are waiting.", code="busy") from None

    def _send(self, request_id: int | None, kind: str, body: object) -> None:
        frame = msgspec.json.encode({"id": request_id, kind: body})
        if len(frame) > framing.MAX_REPLY_BYTES:
            raise FedpsError("The reply is larger than a browser accepts.", code="too_large")
        # If the browser is gone, the end of input follows and accepted writes still finish.
        with self._reply_lock, suppress(OSError):
            framing.write_frame(self._replies, frame)


def _work(jobs: queue.Queue[_Job]) -> None:
    while True:
        jobs.get()()
        jobs.task_done()


def _decode(frame: bytes, shape: type[Any]) -> Any:
    try:
        return msgspec.json.decode(frame, type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FedpsError(f"Malformed message: {error}", code="malformed") from error


def _describe(error: Exception) -> dict[str, str]:
    if isinstance(error, FedpsError):
        return {"code": error.code, "message": str(error)}
    # The browser logs standard error, and an exception's message could quote a query.
    traceback.print_tb(error.__traceback__)
    return {"code": "internal", "message": f"The host failed with {type(error).__name__}."}
