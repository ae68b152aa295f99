"""Finding a quotation where a model says that it is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mnemoscope.briefs.material import Piece
from mnemoscope.curation.previews import quoted
from mnemoscope.errors import InvalidInputError
from mnemoscope.masking import mask
from mnemoscope.sources.decoding import decode
from mnemoscope.store import Store, memories, scopes
from mnemoscope.text import normalised, one_line

_SHORTEST = 6
"""Characters of a quotation, below which it would be found anywhere."""
_MORE = f"Copy at least {_SHORTEST} characters."
_LARGEST_FILE = 4 * 2**20
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "`*")


class Citation(NamedTuple):
    quote: str
    piece: Piece | None = None
    file: str = ""
    """Relative to the project."""
    line: int = 0
    theme: str = ""
    should_be: str | None = None
    """What a model would put in place of the quoted words."""

    @property
    def shown(self) -> str:
        """One from a file, for an item's preview."""
        return f"{self.file}:{self.line}\n{quoted(self.quote)}"

    def to_json(self) -> dict[str, Any]:
        if self.piece is None:
            return {"file": self.file, "line": self.line, "quote": self.quote}
        return {"memory": next(iter(self.piece.memory_ids), ""), "quote": self.quote}


def holds(text: str, quote: str) -> bool:
    """Case, spacing, the shape of quotation marks and Markdown's emphasis make no difference."""
    return _plain(quote) in _plain(text)


def in_material(store: Store, material: Mapping[str, Piece], piece_id: str, quote: str) -> Citation:
    if (piece := material.get(piece_id)) is None:
        raise InvalidInputError(f"This brief has no piece {one_line(piece_id, 40)!r}.")
    if len(_plain(quote)) < min(_SHORTEST, len(_plain(piece.text.partition("\n")[0])) or 1):
        raise InvalidInputError(f"The quotation from {piece.id} is too short to show anything. {_MORE}")
    if not holds(piece.text, quote):
        elsewhere = next((each.id for each in material.values() if holds(each.text, quote)), "")
        hint = f"It is in {elsewhere}." if elsewhere else "Copy a few words exactly."
        raise InvalidInputError(f"{piece.id} does not say “{one_line(mask(quote))}”. {hint}")
    if not _are_active(store, piece.memory_ids):
        raise InvalidInputError(f"{piece.id} was put away since the brief was written.")
    return Citation(quote, piece)


def in_file(scope: str, name: str, quote: str) -> Citation:
    if (folder := scopes.folder_of(scope)) is None:
        raise InvalidInputError("This project has no folder on this device, so no file can be cited.")
    if len(wanted := _plain(quote)) < _SHORTEST:
        raise InvalidInputError(f"The quotation from {one_line(name)} is too short to show anything. {_MORE}")
    relative, text = _project_file(folder, name)
    lines = [(number, plain) for number, line in enumerate(text.split("\n"), 1) if (plain := _plain(line))]
    offset = " ".join(plain for _, plain in lines).find(wanted)
    for number, plain in lines if offset >= 0 else ():
        if (offset := offset - len(plain) - 1) < 0:
            return Citation(quote, file=relative, line=number)
    raise InvalidInputError(f"{relative} does not say “{one_line(mask(quote))}”. Copy one line exactly.")


def _project_file(folder: Path, name: str) -> tuple[str, str]:
    try:
        root, path = folder.resolve(), (folder / name).resolve()
        if not path.is_relative_to(root) or ".git" in path.relative_to(root).parts or not path.is_file():
            raise InvalidInputError(f"{one_line(name)} is not a file of this project.")
        if path.stat().st_size > _LARGEST_FILE:
            raise InvalidInputError(f"{one_line(name)} is too large to be cited.")
        return path.relative_to(root).as_posix(), decode(path.read_bytes())
    except (OSError, RuntimeError) as error:  # the latter for links that form a circle
        raise InvalidInputError(f"{one_line(name)} cannot be read ({error}).") from error


def _are_active(store: Store, memory_ids: Sequence[str]) -> bool:
    return all(record.status == "active" for record in memories.by_ids(store, memory_ids))


def _plain(text: str) -> str:
    return normalised(text.translate(_TYPOGRAPHY))
