"""A project on this device: its default branch, and its files as they lie on the disk."""

import io
import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import accumulate, islice
from pathlib import Path

from mnemoscope import git
from mnemoscope.checks.memo import Memo
from mnemoscope.checks.tree import Tree

_USUAL_DEFAULTS = ("main", "master", "trunk")
_CLOSED_MODES = ("120000", "160000")  # a link and a submodule
_MOST_LOOSE_FILES = 20_000
_MOST_IGNORE_FILES = 40
_INDEXED = re.compile(r" (\w+) \d\t([^\0]+)\0(?:  ctime.*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+).*)?")
_NOT_OWN = (".git", "node_modules", ".venv", "venv", "__pycache__")


class Checkout:
    def __init__(self, folder: Path) -> None:
        folder = folder.resolve()
        top = git.top_of(folder)
        # A folder that merely lies in another's checkout, as in a home folder under git, is no part of it.
        self.has_git = top == folder or bool(top and git.ask(folder, "ls-files"))
        self.root = top if top and self.has_git else folder
        self._top, self._is_link = str(self.root), cache(os.path.islink)
        self.branch = (self.ask("rev-parse", "--symbolic-full-name", "HEAD") or "").strip()
        self.branches = self._branches()
        self.default, self.tip, self.tip_at = self._default_branch()

    def ask(self, command: str, *options: str, paths: Sequence[str] = (), given: str = "") -> str | None:
        return git.ask(self.root, command, *options, paths=paths, given=given) if self.has_git else None

    @property
    def is_on_default(self) -> bool:
        return not self.default or self.branch == f"refs/heads/{self.default}"

    @cached_property
    def blobs(self) -> dict[str, tuple[str, str]]:
        """The mode and the object of each path on the default branch."""
        listed = (self.tip and self.ask("ls-tree", "-r", "-z", self.tip)) or ""
        entries = (each.partition("\t") for each in listed.split("\0") if each)
        return {path: (about[:6], about.rpartition(" ")[2]) for about, _, path in entries}

    @cached_property
    def main(self) -> Tree:
        """What memories are held against: the default branch, or the disk where nothing is committed."""
        if not self.blobs:
            listed = self._listed("--cached")
            return Tree(
                islice(self._walk(), _MOST_LOOSE_FILES) if listed is None else listed, self._read_on_disk
            )
        closed = [path for path, (mode, _) in self.blobs.items() if mode in _CLOSED_MODES]
        return Tree(self.blobs, self._read_committed, closed)

    @cached_property
    def unmerged(self) -> Tree:
        """The files on the disk that `main` lacks, or that may differ from its own."""
        on_disk = self._as_committed if self.blobs else {}
        return Tree((path for path, is_same in on_disk.items() if not is_same), self._read_on_disk)

    def telltales(self) -> list[Path]:
        """The files that a commit, a fetch, a switch of branches or an `add` touches."""
        own = ("HEAD", "index", "logs/HEAD", "packed-refs", "reftable", "shallow")
        refs = (f"refs/{place}/{self.default}" for place in ("heads", "remotes/origin") if self.default)
        listed = self.ask("rev-parse", *(word for name in (*own, *refs) for word in ("--git-path", name)))
        return [self.root / line for line in listed.splitlines()] if listed else [self.root]

    def first_commit(self, memo: Memo) -> str:
        found = memo.last("first commit") or self.ask(
            "rev-list", "--first-parent", "--max-parents=0", self.tip
        )
        memo.note(found, "first commit")
        return (found or "").strip()

    def changed_since(self, commit: str | None) -> set[str] | None:
        """The paths of the default branch that differ from those of a commit; None if that is not known."""
        if not (commit and self.tip and re.fullmatch(r"[0-9a-f]+", commit)):
            return None
        listed = self.ask("diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, self.tip)
        return None if listed is None else set(listed.split("\0")) - {""}

    def relative(self, file: str) -> str | None:
        path = Path(file)
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else None

    def lies_on_disk(self, path: str) -> bool:
        """No link is followed: what is asked for behind one counts as there."""
        return self._is_behind_link(path) or os.path.lexists(self.root / path)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those that git would ignore, as a file or as a folder."""
        # Git refuses the whole question for one path that lies behind a link or in a submodule.
        asked = (
            path for path in paths if not (path.startswith(self.main.closed) or self._is_behind_link(path))
        )
        given = "".join(f"./{path}\0./{path}/x\0" for path in asked)
        listed = (given and self.ask("check-ignore", "--no-index", "-z", "--stdin", given=given)) or ""
        return {path.removeprefix("./").removesuffix("/x") for path in listed.split("\0")}

    def folders_that_ignore(self) -> list[str]:
        """Those with rules of their own, but for any that ignores whatever it holds."""
        files = sorted(self.main.named(".gitignore"), key=len)[:_MOST_IGNORE_FILES]
        probes = {f"{file}.probe": posixpath.dirname(file) for file in files}
        swallowed = self.ignored(probes)
        return [folder for probe, folder in probes.items() if probe not in swallowed]

    def _listed(self, *options: str) -> list[str] | None:
        listed = self.ask("ls-files", "-z", "--others", "--exclude-standard", *options)
        return None if listed is None else [path.rstrip("/") for path in listed.split("\0") if path]

    @cached_property
    def _as_committed(self) -> dict[str, bool]:
        """For each file on the disk that git does not ignore, whether it is the default branch's."""
        with ThreadPoolExecutor(1) as aside:
            untracked = aside.submit(self._listed)
            return dict(self._tracked()) | dict.fromkeys(untracked.result() or (), False)

    def _tracked(self) -> Iterator[tuple[str, bool]]:
        """The times and sizes in git's index tell, where `git status` would run the checkout's filters."""
        listed = self.ask("ls-files", "-z", "--stage", "--debug") or ""
        for blob, path, seconds, nanoseconds, size in _INDEXED.findall(listed):
            try:
                status = os.lstat(f"{self._top}/{path}")
            except OSError:
                continue
            is_unaltered = f"{status.st_mtime_ns} {status.st_size}" == f"{seconds}{nanoseconds:0>9} {size}"
            yield path, is_unaltered and blob in self.blobs.get(path, ())

    def _is_behind_link(self, path: str) -> bool:
        steps = accumulate(path.split("/"), "{}/{}".format)
        return any(self._is_link(f"{self._top}/{step}") for step in steps)

    def _branches(self) -> dict[str, tuple[float, str, str]]:
        """The time and id of each branch's last commit, and the branch that it stands for, if any."""
        shape = "--format=%(refname) %(committerdate:unix) %(objectname) %(symref)"
        listed = self.ask("for-each-ref", shape, "refs/heads", "refs/remotes/origin") or ""
        rows = (line.split(" ") for line in listed.split("\n") if line)
        return {name: (float(at or 0), commit, target) for name, at, commit, target in rows}

    def _default_branch(self) -> tuple[str, str, float]:
        named = self.branches.get("refs/remotes/origin/HEAD", (0, "", ""))[2]
        for name in (named.removeprefix("refs/remotes/origin/"), *_USUAL_DEFAULTS):
            copies = (self.branches.get(f"refs/{place}/{name}") for place in ("heads", "remotes/origin"))
            if newest := max(filter(None, copies), key=lambda each: each[0], default=None):
                return name, newest[1], newest[0]
        commit, _, at = (self.ask("log", "-1", "--format=%H %ct") or "").partition(" ")
        return "", commit, float(at or 0)

    def _read_committed(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """The disk is several times quicker than git's objects, so it serves those that it has unaltered."""
        left = dict.fromkeys(paths)
        for path, content in self._read_on_disk([each for each in paths if self._as_committed.get(each)]):
            del left[path]
            yield path, content
        yield from git.contents(self.root, [(path, self.blobs[path][1]) for path in left])

    def _read_on_disk(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """It may read every file of a large project, where pathlib would take longer than the disk."""
        for path in (each for each in paths if not self._is_behind_link(each.rpartition("/")[0])):
            try:
                status = os.lstat(file := f"{self._top}/{path}")
                if stat.S_ISREG(status.st_mode) and status.st_size <= git.LARGEST:
                    with io.FileIO(file) as stream:
                        if git.is_text(content := stream.read(status.st_size)):
                            yield path, content
            except OSError:
                continue  # like a file that is too large, it confirms nothing

    def _walk(self) -> Iterator[str]:
        for folder, below, files in os.walk(self.root):
            below[:] = sorted(name for name in below if name not in _NOT_OWN)
            yield from ((Path(folder) / name).relative_to(self.root).as_posix() for name in files)
