"""Spread work over local processes or a Dask cluster, through joblib."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from eventcoref.errors import EventcorefError, MissingExtraError

Item = TypeVar("Item")
Result = TypeVar("Result")

# joblib starts a task whenever one ends, however slowly the results are taken. Handing it the items in
# rounds bounds the results that wait in memory, for a pause of half a task in each round.
TASKS_A_ROUND = 32
CONNECTION_SECONDS = 10


class WorkerError(EventcorefError):
    """The workers that were to share a job cannot be reached, or have died."""


@dataclass
class _Done:
    """Marks a true result. For a task that Dask has cancelled, joblib hands on parts of the error instead."""

    result: Any


def cores() -> int:
    """How many cores this process may use, with a container's limits counted."""
    import joblib

    return joblib.cpu_count()


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, jobs: int = 1, scheduler: str | None = None
) -> Iterator[Result]:
    """Like `map`: lazy, in order, and an error in `function` is raised here.

    Up to `jobs` processes share the work, or the workers of the Dask scheduler at an address. One job or
    one item runs in this process. Bind other arguments with `functools.partial`; they travel with each item.
    """
    items = iter(items)
    first = list(islice(items, max(jobs, 1)))
    items = chain(first, items)
    if scheduler is None and len(first) <= 1:
        yield from map(function, items)
        return

    import joblib

    with _cluster(scheduler) if scheduler else _processes(len(first)) as (backend, workers):
        with joblib.parallel_config(**backend):
            parallel = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
        with parallel:
            if scheduler is None:
                with _holding_ctrl_c():
                    list(parallel([joblib.delayed(int)()]))  # starts the workers
            for item in items:
                # Dask keeps a large bare argument on one worker and loses it with that worker; a tuple
                # stays with the scheduler.
                round_ = chain([item], islice(items, TASKS_A_ROUND * workers - 1))
                results = parallel(joblib.delayed(_call)((function, each)) for each in round_)
                try:
                    for done in results:
                        if not isinstance(done, _Done):
                            raise CancelledError
                        yield done.result
                finally:
                    with warnings.catch_warnings(action="ignore"):  # about the tasks that are dropped
                        results.close()


def _call(task: tuple[Callable[[Item], Result], Item]) -> _Done:
    function, item = task
    return _Done(function(item))


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[dict[str, Any], int]]:
    """loky shares the cores out among its workers' BLAS and OpenMP threads."""
    try:
        yield {"backend": "loky", "initializer": _follow_parent, "initargs": (os.getpid(),)}, jobs
    except BrokenExecutor as error:
        raise WorkerError(
            "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
        ) from error


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Workers started meanwhile inherit the hold, and so print no traceback before they can ignore Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # started later, with the first worker, it would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[dict[str, Any], int]]:
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError as error:
        raise MissingExtraError("a Dask scheduler", "dask") from error
    try:
        client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            f"{address}: no Dask scheduler answers there; give the address that `dask scheduler` printed"
        ) from error
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=CONNECTION_SECONDS)
        except TimeoutError as error:
            raise WorkerError(
                f"{address}: has no workers; start some with `dask worker {address}`"
            ) from error
        try:
            # joblib runs one job in this process, which is not what a cluster of one worker is for.
            yield {"backend": "dask", "client": client}, max(2, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise WorkerError(f"{address}: one task ended several workers; give them more memory") from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise WorkerError(f"{address}: the scheduler was lost; start it, and run this again") from error
