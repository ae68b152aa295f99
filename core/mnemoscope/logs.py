"""The log file. Secrets are masked in it as they are in the store."""

import logging
import logging.handlers
import os
from io import TextIOWrapper
from pathlib import Path

from mnemoscope.paths import data_folder


def log_file() -> Path:
    return data_folder() / "mnemoscope.log"


def bug_message(error: BaseException) -> str:
    """What a user is told of a failure that is no MnemoscopeError. The caller logs its traceback."""
    return f"Mnemoscope met a bug ({type(error).__name__}: {error}). The details are in {log_file()}."


class _MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from mnemoscope.masking import mask  # most runs log nothing, and need not compile its patterns

        return mask(super().format(record))


class _PrivateFile(logging.handlers.RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return open(
            self.baseFilename,
            "a",
            encoding="utf-8",
            errors="backslashreplace",
            opener=lambda name, flags: os.open(name, flags, 0o600),
        )


def start() -> None:
    """Send the product's log records to the log file, which is made when the first one comes."""
    handler = _PrivateFile(log_file(), maxBytes=1_000_000, backupCount=2, delay=True)
    handler.setFormatter(_MaskingFormatter("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"))
    for name in ("mnemoscope", "mnemoscope_gui", "mnemoscope_cli"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(logging.INFO)
