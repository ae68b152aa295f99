"""Work for worker processes, which must be able to import it by name."""

import os
import time

from mnemoscope.errors import UnavailableError

HANG_SECONDS = 60


def wait(*store, progress):
    while True:
        progress(str(os.getpid()), 0, 0)
        time.sleep(0.01)


def hang(progress):
    progress(str(os.getpid()), 0, 0)
    time.sleep(HANG_SECONDS)


def divide(by, progress):
    return 1 / by


def die(store, progress):
    os._exit(9)


def measuring():
    return len


def sleeping():
    return time.sleep


def unprepared():
    raise UnavailableError("It took too long.")
