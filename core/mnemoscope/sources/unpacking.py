"""Reading zstd and gzip, within the limit on expansion."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import zstandard

from mnemoscope.errors import InvalidInputError
from mnemoscope.sources import limits

DAMAGE = (zstandard.ZstdError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile, EOFError)

_ZSTD, _GZIP = b"\x28\xb5\x2f\xfd", b"\x1f\x8b\x08"
_ZSTD_STEP = 1024
"""Four bytes of zstd can stand for 128 KB, so this many unpack to 32 MB at most."""


def is_packed(start: bytes) -> bool:
    return start.startswith((_ZSTD, _GZIP))


class Unpacked(io.RawIOBase):
    def __init__(self, packed: BinaryIO, start: bytes, packed_size: int) -> None:
        self._parts = _zstd_parts(packed) if start.startswith(_ZSTD) else _gzip_parts(packed)
        self._allowance = limits.expanded_size(packed_size)
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._parts, b""))
        part, self._left = self._left[: len(buffer)], self._left[len(buffer) :]
        self._allowance -= len(part)
        if self._allowance < 0:
            raise InvalidInputError(limits.TOO_PACKED)
        buffer[: len(part)] = part
        return len(part)


def _gzip_parts(packed: BinaryIO) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=packed) as stream:
        while part := stream.read(2**16):
            yield part


def _zstd_parts(packed: BinaryIO) -> Iterator[bytes]:
    # zstandard's own stream reader takes a file that was cut short for a whole one.
    decompressor = zstandard.ZstdDecompressor()
    while step := packed.read(_ZSTD_STEP):
        while step:
            frame = decompressor.decompressobj()
            while not frame.eof:
                if not (step := step or packed.read(_ZSTD_STEP)):
                    raise EOFError("it ends inside a frame")
                if part := frame.decompress(step):
                    yield part
                step = b""
            step = frame.unused_data
