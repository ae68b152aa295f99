"""Bearer tokens. They live in files that only their owner reads, and never in a store or its exports."""

import re
import secrets
from pathlib import Path

from mnemoscope.errors import InvalidInputError
from mnemoscope.files import write_atomically
from mnemoscope.paths import data_folder
from mnemoscope.store.file_changes import read_if_there
from mnemoscope.text import digest


def server_token_file() -> Path:
    return data_folder() / "tokens" / "serve"


def server_token() -> str:
    """The token that this machine's server asks for, made on first use."""
    if not (token := _read(server_token_file())):
        token = secrets.token_urlsafe(32)
        write_atomically(server_token_file(), f"{token}\n".encode(), private=True)
    return token


def checked(token: str) -> str:
    if not re.fullmatch(r"[!-~]*", token := token.strip()):
        raise InvalidInputError("A token is one word of printable ASCII.")
    return token


def saved(address: str) -> str:
    return _read(_file(address))


def save(address: str, token: str) -> None:
    if token != saved(address):
        write_atomically(_file(address), f"{token}\n".encode(), private=True)


def forget(address: str) -> None:
    _file(address).unlink(missing_ok=True)


def _file(address: str) -> Path:
    return data_folder() / "tokens" / f"peer-{digest(address)}"


def _read(path: Path) -> str:
    return checked((read_if_there(path) or b"").decode(errors="replace"))
