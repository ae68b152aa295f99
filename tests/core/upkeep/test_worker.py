import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from mnemoscope.errors import CancelledError, MnemoscopeError, UnavailableError
from mnemoscope.progress import no_progress
from mnemoscope.upkeep.worker import Work, errand, run_in_process
from tests import work_samples


def test_a_worker_that_dies_gives_a_clear_error():
    with pytest.raises(UnavailableError, match="ended before its work did"):
        run_in_process(
            Work(None, work_samples.wait),
            lambda pid, *_: os.kill(int(pid), signal.SIGKILL),
            threading.Event(),
        )


def test_cancel_stops_the_work():
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        run_in_process(Work(None, work_samples.wait), lambda *_: cancel.set(), cancel)


def test_a_bug_is_reported_and_logged(home):
    with pytest.raises(MnemoscopeError, match="ZeroDivisionError"):
        run_in_process(Work(None, work_samples.divide, (0,)), no_progress, threading.Event())
    assert "Traceback" in (home / "mnemoscope" / "mnemoscope.log").read_text()


def test_a_worker_does_not_outlive_its_parent():
    script = (
        "import threading; from mnemoscope.upkeep.worker import *; from tests import work_samples;"
        "report = lambda pid, *_: print(pid, flush=True);"
        "run_in_process(Work(None, work_samples.hang), report, threading.Event())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        started = time.monotonic()
        parent.stdout.read()  # the pipe closes when the last process that inherited it has ended
    assert time.monotonic() - started < work_samples.HANG_SECONDS / 2


forks_among_threads = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@forks_among_threads
def test_an_errand_gives_its_result_or_its_failure():
    with errand(work_samples.measuring) as give:
        assert give("x" * 1_000_000)() == 1_000_000
    with errand(work_samples.unprepared) as give, pytest.raises(UnavailableError, match="too long"):
        give("x" * 1_000_000)()


@forks_among_threads
def test_an_errand_that_is_left_is_ended():
    others = set(multiprocessing.active_children())
    with errand(work_samples.sleeping) as give:
        give(3600)
        [worker] = set(multiprocessing.active_children()) - others
        pid = worker.pid
    assert not psutil.pid_exists(pid)
