"""The endpoint's key, which is kept out of the store so that no backup, export or sync can carry it."""

import os
from pathlib import Path

from mnemoscope.errors import InvalidInputError, UnavailableError
from mnemoscope.files import write_atomically
from mnemoscope.paths import data_folder

KEY_VARIABLE = "MNEMOSCOPE_LLM_KEY"


def key_file() -> Path:
    return data_folder() / "llm.key"


def read_key() -> str:
    """The key from the environment, else from its file, else ""."""
    key = os.environ.get(KEY_VARIABLE, "").strip() or _from_file(key_file())
    if not _fits_a_header(key):
        raise UnavailableError(f"The key in {KEY_VARIABLE} or {key_file()} must be one word of plain ASCII.")
    return key


def save_key(key: str) -> None:
    """Keep the key in a file that only its owner can read. An empty key removes the file."""
    key = key.strip()
    if not _fits_a_header(key):
        raise InvalidInputError("A key must be one word of plain ASCII.")
    key_file().unlink(missing_ok=True)  # a replaced file would hand on its permissions
    if key:
        key_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(key_file(), key.encode(), private=True)


def _from_file(path: Path) -> str:
    try:
        if os.name != "nt" and path.stat().st_mode & 0o077:
            raise UnavailableError(f"Others can read {path}, so its key is not used. Run `chmod 600` on it.")
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise UnavailableError(f"Cannot read {path}: {error.strerror}.") from error


def _fits_a_header(key: str) -> bool:
    return all("!" <= sign <= "~" for sign in key)
