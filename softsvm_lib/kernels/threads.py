"""Borrow the threads that BLAS is allowed, to work on whole kernel tiles or whole problems.

exp uses one thread, so tiles in parallel beat a parallel product. And an idle BLAS thread spins,
taking a core from the tiles, so BLAS is held to one thread for as long as the loan lasts.

Only the thread that set a limit may lift it. So there is one borrower at a time, and any other
thread does its own work alone.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from threading import Event, Lock, local
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")

_LENT = Lock()
_BORROWER = local()


@contextmanager
def borrowed_threads() -> Iterator[None]:
    """Within this, `in_parallel` has threads to work with, unless they are lent already."""
    if not _LENT.acquire(blocking=False):
        yield
        return
    try:
        helpers = allowed_threads() - 1
        hold_blas = partial(_blas().limit, limits=1)  # some BLAS keep a limit for each thread
        with hold_blas(), ThreadPoolExecutor(max(helpers, 1), initializer=hold_blas) as pool:
            _BORROWER.helpers = [pool.submit] * helpers
            yield
    finally:
        _BORROWER.helpers = []
        _LENT.release()


def in_parallel(work: Callable[[Job], None], jobs: Sequence[Job], *, threaded: bool = True) -> None:
    """Do each job, in this thread alone unless `threaded`. An error or Ctrl-C cancels the rest."""
    if len(jobs) <= 1 or not threaded:
        for job in jobs:
            work(job)
        return
    waiting = iter(jobs)
    cancelled = Event()

    def take_jobs() -> None:
        try:
            for job in waiting:
                if not cancelled.is_set():
                    work(job)
        except BaseException:
            cancelled.set()
            raise

    def help_out() -> None:
        _BORROWER.cancelled = cancelled
        with suppress(CancelledError):
            take_jobs()

    with borrowed_threads():
        helpers = getattr(_BORROWER, "helpers", [])
        _BORROWER.helpers = []  # they are busy, so a job that asks for them works alone
        running = [submit(help_out) for submit in helpers]
        try:
            take_jobs()
            wait(running)
        finally:
            cancelled.set()  # for Ctrl-C while only the helpers still work
            wait(running)
            _BORROWER.helpers = helpers
        for helper in running:
            helper.result()


def stop_if_cancelled() -> None:
    """For a long job to call now and then. Only the main thread hears Ctrl-C by itself."""
    if hasattr(_BORROWER, "cancelled") and _BORROWER.cancelled.is_set():
        raise CancelledError


def allowed_threads() -> int:
    """What BLAS may use now. threadpoolctl cannot see Apple's, which obeys these two variables."""
    if counts := [library.num_threads for library in _blas().lib_controllers]:
        return min(counts)
    limits = [os.environ.get(name, "") for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")]
    counts = [int(limit) for limit in limits if limit.isdigit() and int(limit) > 0]
    return min([os.cpu_count() or 1, *counts])


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
