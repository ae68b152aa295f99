"""A project's files at one moment, and the paths, tasks and packages that they give it."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from mnemoscope.checks import manifests, runners
from mnemoscope.checks.values import Key

Reader = Callable[[Sequence[str]], Iterator[tuple[str, bytes]]]


class Tree:
    """Paths are from the project's root, with forward slashes and none at the end."""

    def __init__(self, files: Iterable[str], read: Reader, closed: Iterable[str] = ()) -> None:
        """`read` gives the content of those files that it can. What lies in a `closed` path is not known."""
        self.files = set(files)
        self.read = read
        self.closed = tuple(f"{path}/" for path in closed)

    @cached_property
    def folders(self) -> set[str]:
        found: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
        return found

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending_in(self, end: str) -> list[str]:
        """The paths that end so. A module may be named without its extension."""
        name = posixpath.basename(end)
        if whole := [path for path in self.named(name) if ends_with(path, end)]:
            return whole
        names = self._names  # in which "name.x" sorts between "name." and "name/"
        extended = names[bisect_left(names, f"{name}.") : bisect_left(names, f"{name}/")]
        return [path for each in extended for path in self.named(each) if ends_with(stem_of(path), end)]

    @cached_property
    def runner_files(self) -> Mapping[str, Mapping[str, str]]:
        """The text of each runner's files, by their paths."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for path, text in self._declarations.items():
            found[runners.runner_of(path)][path] = text
        return found

    @cached_property
    def declared(self) -> set[Key]:
        return {key for path, text in self._declarations.items() for key in declared_in(path, text)}

    @cached_property
    def declaring(self) -> list[str]:
        """The manifests and the runners' files."""
        return sorted(filter(declares, self.files))

    @cached_property
    def _declarations(self) -> dict[str, str]:
        read = {path: content.decode(errors="replace") for path, content in self.read(self.declaring)}
        return dict.fromkeys(self.declaring, "") | read

    @cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in (*self.files, *self.folders):
            found[path.rpartition("/")[2]].append(path)
        return found

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self._by_name)


def ends_with(path: str, end: str) -> bool:
    return path == end or path.endswith(f"/{end}")


def stem_of(path: str) -> str:
    return posixpath.splitext(path)[0]


def declares(path: str) -> bool:
    return bool(runners.runner_of(path)) or manifests.is_manifest(path)


def declared_in(path: str, text: str) -> set[Key]:
    found = manifests.declared_in(path, text) if manifests.is_manifest(path) else set()
    return found | {("task", task) for task in runners.tasks_in(path, text)}
