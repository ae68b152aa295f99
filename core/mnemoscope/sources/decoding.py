"""Text and JSON as people and programs really save them."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, BinaryIO

from mnemoscope.sources import limits

WINDOWS_FALLBACK = "mnemoscope-windows-1252"
"""An error handler that reads bytes which are not UTF-8 as Windows-1252."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\0\x1a\x1e]*")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_FENCE = re.compile(r"\ufeff?```\w*\s*")
_STRING_OR_SPARE_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[}\]])', re.DOTALL)
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")
_DECODER = json.JSONDecoder(strict=False)


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(limits.TOO_DEEP)


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _as_windows)


def encoding_of(start: bytes) -> str:
    """The codec for a file that begins so. UTF-16 without a mark shows in where its zero bytes fall."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    even, odd = start[:512:2].count(0), start[1:512:2].count(0)
    if max(even, odd) * 4 > len(start[:512]) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def is_binary(text: str) -> bool:
    """A stray NUL, as fixed-width exports leave, does not make a text binary."""
    start = text[:1024].rstrip("\0")
    return "\0" in start and (len(_CONTROL.findall(start)) > 4 or "\0" in start[:20].partition("\n")[0])


def is_fence(line: str) -> bool:
    """Whether it opens or closes the code block of a chat that the file was pasted from."""
    return bool(_FENCE.fullmatch(line))


def errors_for(encoding: str) -> str:
    return WINDOWS_FALLBACK if encoding == "utf-8-sig" else "replace"


def decode(content: bytes) -> str:
    """The text of a whole file, with its line endings as they are."""
    encoding = encoding_of(content)
    return content.decode(encoding, errors_for(encoding))


class Utf8Stream(io.RawIOBase):
    """Bytes in any supported encoding, as UTF-8 with no mark and with `\\n` line endings."""

    def __init__(self, stream: BinaryIO, encoding: str) -> None:
        self._text = io.TextIOWrapper(stream, encoding, errors_for(encoding))
        self._left = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or self._text.read(len(buffer)).encode()
        part, self._left = self._left[: len(buffer)], self._left[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)

    def close(self) -> None:
        self._text.close()
        super().close()


def json_values(text: str) -> Iterator[Any]:
    """Each value in `text`, glued together or with spare commas. Raises ValueError at a bad one."""
    position = 0 if text.startswith("{") else _past_gap(text, 0)
    mended = False
    while position < len(text):
        try:
            value, position = _DECODER.raw_decode(text, position)
        except RecursionError:
            raise TooDeepError from None
        except ValueError:
            if mended or (rest := _STRING_OR_SPARE_COMMA.sub(r"\1", text[position:])) == text[position:]:
                raise
            text, mended = text[:position] + rest, True
            continue
        yield value
        if position == len(text) - 1 and text[position] == "\n":
            return
        position = _past_gap(text, position)


def check_nesting(text: str) -> None:
    """Raises TooDeepError for JSON whose value would be unsafe to walk."""
    if text.count("[") + text.count("{") > limits.NESTING:
        outside_strings = "".join(_ESCAPE.sub("", text).split('"')[::2])
        steps = (1 if bracket[0] in "[{" else -1 for bracket in _BRACKET.finditer(outside_strings))
        if any(depth > limits.NESTING for depth in accumulate(steps)):
            raise TooDeepError


def text_of(value: Any) -> str:
    """A value that should be a string, with anything else counting as absent."""
    return value if isinstance(value, str) else ""


def object_of(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def objects_of(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _past_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
