"""Runs simulated clients in parallel through Dask. Results never depend on where they ran."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.model import Model
from fedps_protocol.errors import FedpsError

_BATCHES_PER_WORKER = 2


class Cluster:
    def __init__(self, model: Model, client: Any = None) -> None:
        self._model, self._client = model, client

    def map(self, work: Callable[..., Any], items: Sequence[Any], *shared: object) -> list[Any]:
        """`work(model, item, *shared)` for each item, in order."""
        if self._client is None:
            return [work(self._model, item, *shared) for item in items]
        # Workers on other machines keep the shipped model at a path of their own.
        folder = None if self._model.folder == SHIPPED_MODEL else self._model.folder
        workers = max(1, len(self._client.nthreads()))
        size = max(1, -(-len(items) // (_BATCHES_PER_WORKER * workers)))
        batches = [
            self._client.submit(_Batch(folder, work, items[i : i + size], shared), pure=False)
            for i in range(0, len(items), size)
        ]
        return [result for batch in self._client.gather(batches) for result in batch]


@contextmanager
def open_cluster(model: Model, *, workers: int | None, scheduler: str | None) -> Iterator[Cluster]:
    if workers == 0 and scheduler is None:
        yield Cluster(model)
        return
    import dask
    import distributed

    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "4GB"})
        )
        place: Any = scheduler or stack.enter_context(
            distributed.LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=workers or os.cpu_count(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = distributed.Client(place, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise FedpsError(f"Cannot reach the Dask scheduler at {place}: {error}") from error
        yield Cluster(model, stack.enter_context(client))


class _Batch:
    """Holds its arguments itself, so that Dask does not search them for futures."""

    def __init__(
        self,
        folder: Path | None,
        work: Callable[..., Any],
        items: Sequence[Any],
        shared: tuple[object, ...],
    ) -> None:
        self._folder, self._work, self._items, self._shared = folder, work, items, shared

    def __call__(self) -> list[Any]:
        return Cluster(_load_model(self._folder)).map(self._work, self._items, *self._shared)


@lru_cache(maxsize=2)
def _load_model(folder: Path | None) -> Model:
    return Model(folder or SHIPPED_MODEL)
