"""Precision, recall and cost of finding contradictions and duplicates, with no language model or embedder.

    python benchmarks/contradictions.py --projects DIR... [--known LINES.tsv]   real checkouts, then the pairs
    python benchmarks/contradictions.py                      the invented pairs beside this script
    python benchmarks/contradictions.py PAIRS.tsv --errors   others: a header, then label, first and second
    python benchmarks/contradictions.py --scale 10000 100000

A project's items are listed, to be read. LINES.tsv has its known contradictions: a header, then the
project's name, and file:line of the first and the second.
Each pair goes into a scope of its own in a real store, so the index that finds candidates is measured too.
"""

import argparse
import csv
import itertools
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mnemoscope.curation.intake import take_in
from mnemoscope.curation.statements import prepare
from mnemoscope.detectors import upkeep
from mnemoscope.importing.scratch_store import raise_items, store_of_project
from mnemoscope.progress import no_progress
from mnemoscope.review import queue
from mnemoscope.store import Store, memories
from mnemoscope.store.changes import changing
from mnemoscope.values import Statement

PAIRS = Path(__file__).with_name("contradiction_pairs")
KINDS = ("contradiction", "duplicate")
TEMPLATES = (
    "Service svc{n} listens on port {value}",
    "Customer {n} prefers invoices by email",
    "The user visited page {n} of the handbook",
    "The build takes {n} seconds",
    "Ticket {n} is assigned to team{value}",
    "Never deploy app{n} on Fridays",
)


@contextmanager
def scratch_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "memory.db")) as store:
        yield store


def add(store: Store, statements: Iterable[Statement]) -> None:
    waiting = iter(statements)
    while batch := [prepare(each, store.clock()) for each in itertools.islice(waiting, 5000)]:
        with changing(store, "", "system") as change:
            take_in(store, change, batch)


def measure(path: Path, show_errors: bool) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        pairs = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    with scratch_store() as store:
        add(store, (Statement(text, scope=str(n)) for n, pair in enumerate(pairs) for text in pair[1:]))
        upkeep.run(store, no_progress)
        found = {int(item.scope): item.kind for item in queue.pending(store) if item.kind in KINDS}
    for kind in KINDS:
        labelled = {n for n, pair in enumerate(pairs) if pair[0] == kind}
        raised = {n for n in found if found[n] == kind}
        right = len(labelled & raised)
        print(
            f"{path.name} ({len(pairs)} pairs) {kind}: precision {right / (len(raised) or 1):.2f}"
            f" ({right}/{len(raised)}), recall {right / (len(labelled) or 1):.2f} ({right}/{len(labelled)})"
        )
        for n in sorted(labelled ^ raised) if show_errors else ():
            print(f"    {'missed' if n in labelled else 'false'}: {pairs[n][1]} | {pairs[n][2]}")


def measure_projects(projects: list[Path], known: Path | None) -> None:
    rows = list(csv.reader(known.read_text("utf-8").splitlines(), delimiter="\t"))[1:] if known else []
    kinds: Counter[str] = Counter()
    facts = sought = found = 0
    for project in map(Path.resolve, projects):
        with store_of_project(project) as store:
            raise_items(store)
            items, facts = queue.pending(store), facts + memories.stats(store).memories
        kinds.update(item.kind for item in items)
        for item in items:
            print(f"{project.name}: {item.kind}: {item.title}")
        named = [{f"{os.path.relpath(file, project)}:{line}" for file, line in item.places} for item in items]
        pairs = [{first, second} for name, first, second, *_ in rows if Path(name).name == project.name]
        sought, found = (
            sought + len(pairs),
            found + sum(any(pair <= each for each in named) for pair in pairs),
        )
    print(
        f"{len(projects)} projects, {facts:,} facts: {dict(kinds)}; {found} of {sought} known contradictions"
    )


def templated(numbers: range) -> Iterator[Statement]:
    chance = random.Random(numbers.start)
    for n in numbers:
        yield Statement(TEMPLATES[n % len(TEMPLATES)].format(n=n, value=chance.randrange(1000, 9999)))


def time_at(size: int) -> None:
    with scratch_store() as store:
        seconds = []
        for numbers in (range(size), range(size, size + 1000)):
            add(store, templated(numbers))
            start = time.process_time()
            upkeep.run(store, no_progress)
            seconds.append(time.process_time() - start)
        print(
            f"{size:,} facts: {seconds[0]:.1f} s of CPU ({seconds[0] / size * 1e6:.0f} µs a fact),"
            f" the next 1,000 in {seconds[1]:.2f} s, items {queue.pending_counts(store)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", nargs="*", type=Path, default=sorted(PAIRS.glob("*.tsv")))
    parser.add_argument("--projects", nargs="+", type=Path, help="checkouts whose memory files to judge")
    parser.add_argument("--known", type=Path, help="the lines in those that contradict each other")
    parser.add_argument("--errors", action="store_true", help="list the pairs that were judged wrongly")
    parser.add_argument("--scale", nargs="+", type=int, help="time stores of this many templated facts")
    arguments = parser.parse_args()
    if arguments.projects:
        measure_projects(arguments.projects, arguments.known)
    for size in arguments.scale or ():
        time_at(size)
    for path in () if arguments.scale else arguments.pairs:
        measure(path, arguments.errors)


if __name__ == "__main__":
    main()
