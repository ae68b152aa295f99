"""How often the insight finder sees a planted link, and how often one that is not there.

    python -m benchmarks.insight_rates [--runs 200]

Each run is 90 days of invented memories in a scope of its own: sleep, food and five unrelated domains.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mnemoscope.distill.insights.mining import mine
from mnemoscope.progress import no_progress
from mnemoscope.review import queue
from mnemoscope.store import Store
from mnemoscope.values import Statement
from tests.core.distill.insights.diaries import diary, shuffled
from tests.support import Clock, take_in

LINKS = {
    "none: days shuffled": None,
    "8 bad nights, takeaway on 100% against 0%": (8, 1.0, 0.0),
    "22 bad nights, 85% against 8%": (22, 0.85, 0.08),
    "30 bad nights, 80% against 20%": (30, 0.8, 0.2),
    "22 bad nights, 70% against 15%": (22, 0.7, 0.15),
}


def entries(seed: int, link: tuple[int, float, float] | None, *, tagged: bool) -> list[Statement]:
    daily = bool(seed % 2)
    if link:
        made = diary(seed, daily=daily, bad_nights=link[0], after_bad=link[1], otherwise=link[2])
    else:
        made = shuffled(diary(seed, daily=daily), seed)
    return [replace(each, scope=f"run-{seed}", tags=each.tags * tagged) for each in made]


def items_by_run(runs: Iterable[list[Statement]]) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "memory.db", Clock()) as store:
        for run in runs:
            take_in(store, run)
        mine(store, no_progress)
        return Counter(item.scope for item in queue.pending(store, "insight"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for name, link in LINKS.items():
        for tagged in (True, False):
            found = items_by_run(entries(seed, link, tagged=tagged) for seed in range(runs))
            several = sum(count > 1 for count in found.values())
            tags = "tagged" if tagged else "untagged"
            print(f"{name:44} {tags:9} {len(found)} of {runs} runs have an item, {several} more than one")


if __name__ == "__main__":
    main()
