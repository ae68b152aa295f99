"""What no real file comes near, and what would exhaust the machine. docs/sources.md lists them."""

MEGABYTE = 2**20

LINE = 64 * MEGABYTE
DOCUMENT = 256 * MEGABYTE
"""For a format that must be read whole."""
NESTING = 200
ARCHIVE_MEMBERS = 200_000
ARCHIVE_DEPTH = 2
EXPANSION = 200
FREE_EXPANSION = 64 * MEGABYTE
"""Below this size, any ratio is accepted."""


def expanded_size(packed: int) -> int:
    """The most that `packed` compressed bytes may unpack to."""
    return max(FREE_EXPANSION, packed * EXPANSION)


TOO_DEEP = f"JSON nested more than {NESTING} levels deep"
TOO_LONG = f"line longer than {LINE // MEGABYTE} MB"
TOO_PACKED = f"It unpacks to more than {EXPANSION} times its size, which no real export does."
