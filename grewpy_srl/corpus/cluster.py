"""Batches on a Dask cluster. The job, with the text of its rules, travels with them."""

from __future__ import annotations

import hashlib
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from grewpy_srl.corpus.workers import Outcome, Submit, Task
from grewpy_srl.errors import WorkerError, missing_extra
from grewpy_srl.graph import Block

_PATIENCE = 120  # seconds to wait for a cluster that has no workers
_LOADED: dict[str, Task[Any]] = {}
_LOCK = threading.Lock()


@contextmanager
def cluster(task: Task[Any], address: str) -> Iterator[tuple[Submit, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("cluster", "--scheduler") from None
    from concurrent.futures import CancelledError

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        hint = "start one with `dask scheduler`, and give its address, as in tcp://127.0.0.1:8786"
        raise WorkerError(f"cannot reach a scheduler at {address}", hint=hint) from None
    payload = pickle.dumps(task)
    key = hashlib.sha256(payload).hexdigest()
    # A task and not scattered data: the scheduler can make it again when the worker that held it dies.
    shipped = client.submit(bytes, payload, key=f"rules-{key}")

    def submit(batch: list[Block]) -> Callable[[], Outcome[Any]]:
        future = client.submit(_work, key, shipped, batch, pure=False)

        def wait() -> Outcome[Any]:
            idle = 0
            while idle < _PATIENCE:
                try:
                    outcome: Outcome[Any] = future.result(timeout=2)
                    return outcome
                except TimeoutError:
                    idle = 0 if client.nthreads() else idle + 2
            raise WorkerError(f"the cluster at {address} has no workers", hint=f"run `dask worker {address}`")

        return wait

    log = logging.getLogger("distributed.client")
    log.addFilter(_is_news)
    try:
        yield submit, 4 * max(2, sum(client.nthreads().values()))
    except (KilledWorker, CancelledError, ImportError, ConnectionError) as error:
        hint = "check that the scheduler is up, and that every worker has this version of grew-srl"
        raise WorkerError(f"the cluster at {address} failed: {error}", hint=hint) from None
    finally:
        client.close()
        log.removeFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    """Dask warns when it redoes a batch whose result died with its worker, though nothing is lost."""
    return "rescheduling" not in record.getMessage()


def _work(key: str, payload: bytes, batch: list[Block]) -> Outcome[Any]:
    with _LOCK:  # Rules are compiled once in each worker; threads would only take turns at the interpreter.
        if key not in _LOADED:
            _LOADED.clear()
            _LOADED[key] = pickle.loads(payload)
        return _LOADED[key](batch)
