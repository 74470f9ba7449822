"""Borrow the threads that BLAS is allowed, to work on whole kernel tiles.

exp uses one thread, so tiles in parallel beat a parallel product. And an idle BLAS thread spins,
taking a core from the tiles, so BLAS is held to one thread for as long as they are in use.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController


class _Loan:
    """The limit belongs to the process, so the first borrower sets it and the last lifts it."""

    def __init__(self) -> None:
        self.lock, self.borrowers, self.threads = Lock(), 0, 1

    @cached_property
    def blas(self) -> Any:
        return ThreadpoolController().select(user_api="blas")

    @contextmanager
    def __call__(self) -> Iterator[int]:
        with self.lock:
            if self.borrowers == 0:
                self.threads = min((each["num_threads"] for each in self.blas.info()), default=1)
                self.limit = self.blas.limit(limits=1)
            self.borrowers += 1
        try:
            yield self.threads
        finally:
            with self.lock:
                self.borrowers -= 1
                if self.borrowers == 0:
                    self.limit.restore_original_limits()


borrowed_threads = _Loan()
