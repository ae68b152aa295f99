"""How doctor, repair, backup, restore and the insight finder grow with the store.

    python benchmarks/care_scale.py [--sizes 10000 100000]

The memories are 16 words of a Zipf vocabulary, spread over 90 days; a fifth are facts, and one in a hundred
has a vote. Times are CPU seconds.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from mnemoscope.curation import intake, votes
from mnemoscope.curation.statements import prepare
from mnemoscope.distill.insights.mining import mine
from mnemoscope.progress import no_progress
from mnemoscope.safety import backups, doctor, restore
from mnemoscope.store import Store
from mnemoscope.store.changes import changing
from mnemoscope.times import DAY
from mnemoscope.values import Statement

WORDS = [f"word{rank}" for rank in range(30_000)]
WEIGHTS = list(accumulate(1 / (rank + 1) for rank in range(len(WORDS))))


def fill(store: Store, size: int) -> None:
    chance, now = random.Random(0), store.clock()
    for start in range(0, size, 2000):
        batch = [
            Statement(
                " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=16)),
                "message" if number % 5 else "fact",
                at=now - 90 * DAY * (1 - number / size),
                conversation=f"c{number // 40}",
                ref=str(number),
            )
            for number in range(start, min(size, start + 2000))
        ]
        with changing(store, "") as change:
            taken = intake.take_in(store, change, [prepare(each, now) for each in batch])
            votes.vote(store, [each.id for each in taken[::100]], True)


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "memory.db") as store:
        saved = Path(folder) / "saved"

        def repair() -> bool:
            store.execute("DELETE FROM tallies")
            return doctor.repair(store.path).ok

        work: dict[str, Callable[[], object]] = {
            "writing the store": lambda: fill(store, size) or True,
            "insights": lambda: mine(store, no_progress),
            "doctor": lambda: doctor.examine(store.path).ok,
            "backup": lambda: backups.back_up(store, saved),
            "restore": lambda: restore.restore(store.path, saved),
            "repair, with a check before and after": repair,
        }
        seconds = {}
        for name, step in work.items():
            start = time.process_time()
            if not step():
                raise SystemExit(f"{name} failed")
            seconds[name] = time.process_time() - start
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    sizes = parser.parse_args().sizes
    results = [measure(size) for size in sizes]
    print(f"{'':40}" + "".join(f"{size:>12,}" for size in sizes) + "      growth")
    for name in results[0]:
        growth = results[-1][name] / results[0][name]
        print(f"{name:40}" + "".join(f"{each[name]:12.2f}" for each in results) + f"{growth:11.1f}x")


if __name__ == "__main__":
    main()
