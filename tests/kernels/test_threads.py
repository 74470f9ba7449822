import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from softsvm_lib import solve
from softsvm_lib.kernels import threads

from ..oracle import blobs


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def in_new_process(code, **variables):
    env = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"} | variables
    return subprocess.check_output([sys.executable, "-P", "-c", code], env=env, text=True).split()


@pytest.fixture
def two_threads():
    if not blas_threads():
        pytest.skip("threadpoolctl cannot see this BLAS")
    with threadpool_limits(2):
        yield


def test_blas_is_held_during_a_solve_and_let_go_after_an_error(two_threads):
    seen = []

    def interrupt(number, gap):
        seen.append(blas_threads())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(*blobs(1500, 2), kernel="rbf", progress=interrupt)
    assert seen == [{1}] and blas_threads() == {2}


def test_blas_is_let_go_when_the_first_of_two_solves_ends_first():
    before = blas_threads()
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))

    def first():
        wait = lambda *_: (first_began.set(), second_began.wait(30))  # noqa: E731
        solve(*blobs(1500, 2), kernel="rbf", progress=wait)
        first_ended.set()

    def second():
        first_began.wait(30)
        wait = lambda *_: (second_began.set(), first_ended.wait(30))  # noqa: E731
        solve(*blobs(1500, 2), kernel="rbf", progress=wait)

    with ThreadPoolExecutor(2) as pool:
        for job in [pool.submit(first), pool.submit(second)]:
            job.result()
    assert blas_threads() == before


def test_jobs_run_side_by_side(two_threads):
    both, done = threading.Barrier(2, timeout=30), []
    threads.in_parallel(lambda job: (both.wait(), done.append(job)), range(6))
    assert sorted(done) == list(range(6))


def test_an_error_cancels_the_jobs_that_are_waiting(two_threads):
    begun = []
    with pytest.raises(ZeroDivisionError):
        threads.in_parallel(lambda job: begun.append(job) or 1 / 0, range(100))
    assert len(begun) <= 2


def test_ctrl_c_stops_a_solve_that_another_thread_has_begun(two_threads):
    begun, interrupted = threading.Event(), threading.Event()
    rounds = []

    def report(number, gap):
        rounds.append(number)
        begun.set()
        interrupted.wait(30)
        time.sleep(0.1)  # for the interruption to be passed on

    def job(_):
        if threading.current_thread() is not threading.main_thread():
            return solve(*blobs(3000, 5), kernel="rbf", progress=report)
        begun.wait(30)
        interrupted.set()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        threads.in_parallel(job, range(2))
    assert rounds == [1]


def test_a_limit_on_blas_limits_the_tiles(two_threads):
    workers = set()
    with threadpool_limits(1):
        threads.in_parallel(lambda _: workers.add(threading.get_ident()), range(50))
    assert workers == {threading.get_ident()}


@pytest.mark.parametrize(("limit", "expected"), [("", 8), ("3", 3)])
def test_an_unseen_blas_leaves_all_cores_to_the_tiles(monkeypatch, limit, expected):
    monkeypatch.setattr(threads, "_blas", lambda: ThreadpoolController().select(prefix="none"))
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert threads.allowed_threads() == expected


@pytest.mark.slow
def test_a_kernel_solve_needs_no_folder_to_write_to(tmp_path):
    """Files stand where the folders would go, which stops even the superuser."""
    shutil.copytree("softsvm_lib", tmp_path / "softsvm_lib", ignore=lambda *_: ["__pycache__"])
    for module in tmp_path.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    code = "import softsvm_lib as s; print(s.__file__, s.solve([[0], [1]], [0, 1], kernel='rbf').b)"
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))
    file, b = in_new_process(code, PYTHONPATH=str(tmp_path), **nowhere)
    assert file.startswith(str(tmp_path)) and float(b) == pytest.approx(0)
