"""Batches on a Dask cluster. The job, with the text of its rules, travels with them."""

from __future__ import annotations

import hashlib
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from grewpy_srl.cache import installation_digest
from grewpy_srl.corpus.tasks import Outcome, Submit, Work
from grewpy_srl.errors import Error, WorkerError, missing_extra

_PATIENCE = 120  # seconds to wait for a cluster that has no workers
_LOADED: dict[str, Work] = {}
_LOCK = threading.Lock()


@contextmanager
def cluster(work: Work, address: str) -> Iterator[tuple[Submit, int]]:
    """Yield a function that submits a batch, and the number of batches to keep under way."""
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("cluster", "--scheduler") from None

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        hint = "start one with `dask scheduler`, and give its address, as in tcp://127.0.0.1:8786"
        raise WorkerError(f"cannot reach a scheduler at {address}", hint=hint) from None
    payload = pickle.dumps(work)
    key = hashlib.sha256(payload).hexdigest()

    def submit(batch: list[Any]) -> Callable[[], Outcome[Any]]:
        with _failures_named(address):
            future = client.submit(_work, installation_digest(), key, shipped, batch, pure=False)

        def wait() -> Outcome[Any]:
            idle = 0
            with _failures_named(address):
                while idle < _PATIENCE:
                    with suppress(TimeoutError):
                        outcome: Outcome[Any] = future.result(timeout=2)
                        return outcome
                    idle = 0 if client.nthreads() else idle + 2
            raise WorkerError(f"the cluster at {address} has no workers", hint=f"run `dask worker {address}`")

        return wait

    # Dask logs tracebacks for what it mends by itself, and for what is reported here.
    levels = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client"))}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        with _failures_named(address):
            # A task and not scattered data: the scheduler can make it again when the worker that held it dies.
            shipped = client.submit(bytes, payload, key=f"rules-{key}")
            threads = sum(client.nthreads().values())
        yield submit, 4 * max(2, threads)
    finally:
        with suppress(OSError):
            client.close()
        for log, level in levels.items():
            log.setLevel(level)


@contextmanager
def _failures_named(address: str) -> Iterator[None]:
    """Dask has many exceptions for a lost scheduler, and a worker with other code can raise any."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        hint = "check that the scheduler is up, and that every machine has this version of grew-srl"
        raise WorkerError(f"the cluster at {address} failed: {str(error) or repr(error)}", hint=hint) from None


def _work(installation: str, key: str, payload: bytes, batch: list[Any]) -> Outcome[Any]:
    if installation != installation_digest():
        hint = "install the same version on every machine, and start the workers again"
        raise WorkerError("a worker of the cluster has another version of grew-srl", hint=hint)
    with _LOCK:  # Rules are compiled once in each worker; threads would only take turns at the interpreter.
        if key not in _LOADED:
            _LOADED.clear()
            _LOADED[key] = pickle.loads(payload)
        return _LOADED[key](batch)
