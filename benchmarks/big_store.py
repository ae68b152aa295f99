"""Invented memories for the benchmarks: words at Zipf frequencies, five projects, two years of dates.

python benchmarks/big_store.py STORE --count 1000000
"""

import argparse
import itertools
import random
import time
from collections.abc import Iterator
from pathlib import Path

from mnemoscope.curation import intake, votes
from mnemoscope.curation.statements import prepare
from mnemoscope.store import Store
from mnemoscope.store.changes import changing
from mnemoscope.times import DAY
from mnemoscope.values import SOURCES, Statement

_SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)][::11]
random.Random(0).shuffle(WORDS)
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(3, len(WORDS) + 3)))
_BATCH = 5000


def statements(count: int, seed: int = 1) -> Iterator[Statement]:
    """Half facts and half messages."""
    chance, now = random.Random(seed), time.time()
    for n in range(count):
        text = " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=chance.randint(6, 24))).capitalize()
        yield Statement(
            text + ".",
            "fact" if n % 2 else "message",
            f"/projects/{WORDS[n // 40 % 5]}",
            tags=(WORDS[n % 50],) if n % 10 == 1 else (),
            source=chance.choice(SOURCES[:4]),
            at=now - chance.random() * 730 * DAY,
            conversation=f"{seed}-{n // 40}",
            ref=f"{seed}-{n}",
        )


def fill(store: Store, count: int, seed: int = 1) -> None:
    """One memory in fifty gets a vote."""
    source = statements(count, seed)
    while batch := [prepare(each, store.clock()) for each in itertools.islice(source, _BATCH)]:
        with changing(store, "", "system") as change:
            taken = intake.take_in(store, change, batch)
            votes.vote(store, [each.id for each in taken[::50]], True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--count", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with Store(arguments.store) as opened:
        started = time.perf_counter()
        fill(opened, arguments.count)
    print(f"{arguments.count:,} memories in {time.perf_counter() - started:.0f} s")
