"""The keys and tokens of endpoints and peers. Each is sent only to the address that it was given for.

They are files that only their owner reads, apart from any store, so no backup, export or sync carries one.
"""

import os
import re
import secrets
from pathlib import Path

from mnemoscope.errors import InvalidInputError, UnavailableError
from mnemoscope.files import write_atomically
from mnemoscope.paths import data_folder
from mnemoscope.text import digest


def checked(key: str) -> str:
    if not re.fullmatch(r"[!-~]*", key := key.strip()):
        raise InvalidInputError("A key or token must be one word of printable ASCII.")
    return key


def key_for(address: str, variable: str = "") -> str:
    """The key in the environment `variable`, else the one saved for `address`, else ""."""
    try:
        return checked(os.environ.get(variable, "")) or _read(file_of(address))
    except InvalidInputError as error:
        raise UnavailableError(f"The key for {address} cannot be used. {error}") from None


def save(address: str, key: str) -> None:
    """An empty key forgets the saved one."""
    _write(file_of(address), checked(key))


def file_of(address: str) -> Path:
    return data_folder() / "keys" / digest(address.strip().rstrip("/"))


def server_token_file() -> Path:
    return data_folder() / "keys" / "serve"


def server_token() -> str:
    """The token that this machine's server asks for, made on first use."""
    if not (token := _read(server_token_file())):
        _write(server_token_file(), token := secrets.token_urlsafe(32))
    return token


def _read(path: Path) -> str:
    try:
        if os.name != "nt" and path.stat().st_mode & 0o077:
            raise UnavailableError(f"Others can read {path}, so its key is not used. Run `chmod 600` on it.")
        return checked(path.read_text(encoding="utf-8-sig", errors="replace"))
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise UnavailableError(f"Cannot read {path}: {error.strerror}.") from error


def _write(path: Path, key: str) -> None:
    if key:
        write_atomically(path, f"{key}\n".encode(), private=True)
        path.chmod(0o600)  # a file that was there has handed on its permissions
    else:
        path.unlink(missing_ok=True)
