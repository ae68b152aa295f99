"""The demo: a separate store with months of invented history, made by the product's own operations."""

import shutil
import time
from pathlib import Path

import filelock

from mnemoscope.paths import data_folder
from mnemoscope.progress import Progress, no_progress
from mnemoscope.times import to_day


def demo_path() -> Path:
    """Today's demo. Its dates are relative to today, so each day has a new one."""
    return (data_folder() / "demo" / to_day(time.time()).isoformat() / "demo.db").absolute()


def ready_demo(progress: Progress = no_progress) -> Path:
    from mnemoscope.demo.story import tell

    path = demo_path()
    demos, finished = path.parents[1], path.with_name("finished")
    demos.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(demos / "making.lock"):
        if not (finished.exists() and path.exists()):
            for old in demos.glob("????-??-??"):
                shutil.rmtree(old)
            tell(path, time.time(), progress)
            finished.touch()
    return path
