"""How fast text is masked: a short sentence, the strings of real transcripts, and hostile repetition.

python benchmarks/masking.py FOLDER     a folder with transcripts in JSON Lines, at any depth
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mnemoscope.masking import mask

SENTENCE = "The API listens on port 8080 in the staging cluster"
HOSTILE = (
    *("eyJ", "://a:", "://a:@", "password=", "password='", "password is ", "token for a ", "key_", "sk-"),
    *("-----BEGIN PRIVATE" + " KEY-----", " -p", "bearer ", "cookie: a=", "secret=a1b2c3d4 ", "key=aB"),
    *("a.", "creds:a:", "login for a ", "| docker ", "@tcp(", "htpasswd -b ", "password.", "key value="),
)


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def seconds_for(texts: Sequence[str]) -> float:
    """The best of three, in CPU time."""
    times = []
    for _ in range(3):
        start = time.process_time()
        for text in texts:
            mask(text)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    texts = []
    for path in parser.parse_args().folder.rglob("*.jsonl"):
        for line in path.read_text(encoding="utf-8", errors="replace").split("\n"):
            with suppress(ValueError):  # a broken line has no strings to time
                texts += [text for text in strings_in(json.loads(line)) if "\n" in text]
    size = sum(map(len, texts)) / 1e6
    print(f"a short sentence: {seconds_for([SENTENCE] * 20_000) * 50:.1f} µs")
    print(f"{len(texts):,} texts of several lines, {size:.1f} MB: {size / seconds_for(texts):.0f} MB/s")
    for unit in HOSTILE:
        small, large = (seconds_for([unit * (length // len(unit))]) for length in (20_000, 200_000))
        print(
            f"{unit!r} repeated: {large * 1000:.0f} ms for 200 kB, {large / small:.0f} times that for 20 kB"
        )


if __name__ == "__main__":
    main()
