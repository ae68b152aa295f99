import multiprocessing
import random
import shutil
import time
from contextlib import ExitStack

import pytest

from mnemoscope.safety import doctor
from mnemoscope.store import Store
from tests.faults.scenarios import SCENARIOS, victim


def run_victim(name, folder, kill_after=None):
    """Returns what it acknowledged, and how long it worked."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe(duplex=False)
    process = spawning.Process(target=victim, args=(name, folder, theirs))
    with ours:
        with theirs:
            process.start()
        assert ours.recv() == "started"
        started, acknowledged = time.monotonic(), []
        if kill_after is not None:
            time.sleep(kill_after)
            process.kill()
        try:
            while True:
                acknowledged.append(ours.recv())
        except EOFError:
            took = time.monotonic() - started
    process.join()
    assert process.exitcode in (0, -9)
    return acknowledged, took


@pytest.mark.parametrize("kills", [2, pytest.param(84, marks=pytest.mark.long)])
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_kill_at_any_moment_loses_nothing_acknowledged(tmp_path, name, kills):
    scenario, chance = SCENARIOS[name], random.Random(name)
    folder, template, path = tmp_path / "work", tmp_path / "template", tmp_path / "work" / "memory.db"
    with Store(path) as store:
        scenario.prepare(store, folder)
    shutil.copytree(folder, template)
    whole, took = run_victim(name, folder)
    cut_short = 0
    with ExitStack() as patches:
        for patch in scenario.patches():
            patches.enter_context(patch)
        with Store(path) as store:
            expected = scenario.outcome(store, folder)
        while cut_short < kills:
            shutil.rmtree(folder)
            shutil.copytree(template, folder)
            acknowledged, _ = run_victim(name, folder, chance.random() * took)
            if len(acknowledged) < len(whole):
                cut_short += 1
            else:  # it was done before the kill, so aim earlier
                took *= 0.95 if kills > 10 else 0.5

            assert doctor.examine(path).problems == []
            with Store(path) as store:
                scenario.check(store, folder, acknowledged)
            scenario.work(path, folder, lambda _: None)
            with Store(path) as store:
                assert scenario.outcome(store, folder) == expected
