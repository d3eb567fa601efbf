"""Long tasks: open a job, upload its file, start it, poll it, download its file, close it."""

import os
from typing import Annotated

import msgspec

from fedps_host.controls.jobs import Job
from fedps_host.controls.tasks import Progress, Task
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route
from fedps_protocol.errors import FedpsError

MAX_JOBS = 4
DOWNLOAD_BYTES = 512 * 1024
"""In base64 this stays under the limit of a reply."""

_jobs: dict[str, Job] = {}


class AboutJob(msgspec.Struct):
    job: str


class Upload(AboutJob):
    data: bytes


class Start(AboutJob):
    task: Task


class Download(AboutJob):
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Chunk(msgspec.Struct):
    data: bytes
    """Empty at the end."""


def open_job(personalizer: Personalizer, _: Empty) -> AboutJob:
    if len(_jobs) >= MAX_JOBS:  # A page that was closed leaves its job behind.
        if not (idle := [name for name, job in _jobs.items() if not job.is_running]):
            raise FedpsError(f"{MAX_JOBS} tasks are running. Wait for one to end.", code="busy")
        _jobs.pop(idle[0]).close()
    personalizer.settings.get()  # Opening the database creates the folder.
    assert personalizer.database.folder
    name = os.urandom(8).hex()
    _jobs[name] = Job(personalizer.database.folder)
    return AboutJob(name)


def upload(_: Personalizer, request: Upload) -> Empty:
    _find(request).upload(request.data)
    return Empty()


def start(_: Personalizer, request: Start) -> Empty:
    _find(request).start(request.task)
    return Empty()


def progress(_: Personalizer, request: AboutJob) -> Progress:
    return _find(request).progress


def download(_: Personalizer, request: Download) -> Chunk:
    return Chunk(_find(request).download(request.offset, DOWNLOAD_BYTES))


def close(_: Personalizer, request: AboutJob) -> Empty:
    if job := _jobs.pop(request.job, None):
        job.close()
    return Empty()


def _find(request: AboutJob) -> Job:
    if request.job not in _jobs:
        raise FedpsError("fedps restarted during the task. Try it again.", code="unknown_job")
    return _jobs[request.job]


# One lane for all, so that the table of jobs needs no lock.
ROUTES = {
    "open": Route(Empty, open_job, "reads"),
    "upload": Route(Upload, upload, "reads"),
    "start": Route(Start, start, "reads"),
    "progress": Route(AboutJob, progress, "reads"),
    "download": Route(Download, download, "reads"),
    "close": Route(AboutJob, close, "reads"),
}
