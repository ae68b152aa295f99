"""What checking costs in a large repository.

    python benchmarks/large_repository.py FOLDER [--files 50000] [--commits 20000] [--facts 1000]

The repository is generated in FOLDER, and kept for the next run. Files have 3 KB, and a commit changes three.
CLAUDE.md grows over 100 commits. A fact names a path and a function, and every fifth a library's name too;
the files of one in ten are later deleted or moved. Each check runs in a process of its own. CPU time
and memory, which is sampled on Linux, include git's.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from mnemoscope import Memory
from mnemoscope.checks import upkeep
from mnemoscope.progress import no_progress
from mnemoscope.store import Store

START = 1_600_000_000


def path_of(number: int) -> str:
    return f"src/area{number % 50}/part{number % 997}/module{number}.py"


def written(path: str, text: str) -> str:
    return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def module(number: int, version: int) -> str:
    body = "".join(
        f"    value_{line} = helper_{number * line % 9973}(order, {version})\n" for line in range(75)
    )
    return f"def handle_{number}(order):\n{body}"


def history(files: int, commits: int, facts: int) -> Iterator[str]:
    chance = random.Random(1)
    lines = [
        f"- Orders of sort {n} pass `handle_{n}()` in `{path_of(n)}`{f' or `useLib{n}`' * (n % 5 == 0)}.\n"
        for n in range(facts)
    ]
    edits = {round(n * commits / 200): lines[: (n + 1) * facts // 100] for n in range(100)}
    losses = dict(
        zip(chance.sample(range(commits // 2, commits), facts // 10), range(3, facts, 10), strict=False)
    )
    for place in range(commits):
        yield "commit refs/heads/main\n"
        yield f"committer Test <test@example.com> {START + place * 3600} +0000\ndata 2\nc\n"
        for number in chance.sample(range(facts, files), 3) if place else range(files):
            yield written(path_of(number), module(number, place))
        if place in edits:
            yield written("CLAUDE.md", "".join(edits[place]))
        if (number := losses.get(place)) is not None:
            yield (
                f"D {path_of(number)}\n" if number % 20 == 3 else f"R {path_of(number)} moved/m{number}.py\n"
            )


def git(folder: Path, *words: str) -> None:
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *who, *words], cwd=folder, check=True)


def generate(folder: Path, files: int, commits: int, facts: int) -> None:
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE, text=True
    ) as feed:
        feed.stdin.writelines(history(files, commits, facts))
    git(folder, "reset", "-q", "--hard")
    git(folder, "tag", "generated")


def check(path: Path) -> None:
    with Store(path) as store:
        before = os.times()
        counts = upkeep.run(store, no_progress).counts
        seconds, passed = sum(os.times()[:4]) - sum(before[:4]), os.times().elapsed - before.elapsed
        print(f"{passed:.2f} s ({seconds:.2f} s of CPU), {dict(counts)}", end=", ")


def megabytes(process: psutil.Process) -> float:
    """With its gits, and with the pages that they share counted once."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children()):
            total += each.memory_full_info().pss
    return total / 2**20


def measure(label: str, store: Path) -> None:
    print(label, end=": ", flush=True)
    process, peak = psutil.Popen([sys.executable, __file__, str(store), "--check"]), 0.0
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        time.sleep(0.1)
    assert process.returncode == 0
    print(f"{peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in (("files", 50_000), ("commits", 20_000), ("facts", 1000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--check", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    folder = given.folder.resolve()
    if given.check:
        check(folder)
        return
    if not folder.exists():
        generate(folder, given.files, given.commits, given.facts)
    git(folder, "reset", "-q", "--hard", "generated")
    with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch, "bench.db")) as store:
        Memory(store).sources.import_paths(folder / "CLAUDE.md")
        measure("First check", store.path)
        (folder / path_of(given.files - 1)).write_text(module(0, 0))
        git(folder, "commit", "-qam", "Change a file")
        measure("After a commit that changes a file", store.path)
        git(folder, "rm", "-q", path_of(1))
        git(folder, "commit", "-qm", "Delete a file")
        measure("After one that disproves a fact", store.path)
        before = time.process_time()
        assert not any(upkeep.is_due(store) for _ in range(1000))
        print(f"Asking whether a check is due: {time.process_time() - before:.3f} ms")


if __name__ == "__main__":
    main()
