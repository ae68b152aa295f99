"""Checking, repairing and rebuilding recall's indexes."""

import json

import numpy as np

from mnemoscope.progress import Progress, no_progress
from mnemoscope.recall import graph, vectors
from mnemoscope.recall import space as spaces
from mnemoscope.recall.graph import GraphFile
from mnemoscope.store import Store, keywords
from mnemoscope.text import counted


def problems(store: Store, progress: Progress = no_progress) -> list[str]:
    """What is wrong with the vectors and their graph. Nothing is changed."""
    found = []
    if bad := _bad_stamps(store, progress):
        found.append(f"The store has {counted(len(bad), 'damaged or stray vector')}.")
    # A process that replaces the file meanwhile changes its description too.
    if (file := GraphFile.of(store)) and not file.is_sound(store) and GraphFile.of(store) == file:
        found.append(f"The vector index {file.path(store)} is missing or damaged.")
    return found


def repair(store: Store, progress: Progress = no_progress) -> None:
    """Drop what `problems` finds. Upkeep makes it again, and recall is right meanwhile."""
    bad = _bad_stamps(store, progress)
    if bad or ((file := GraphFile.of(store)) and not file.is_sound(store)):
        with store.writing():
            store.execute_many("DELETE FROM vectors WHERE stamp = ?", [(stamp,) for stamp in bad])
            store.set_meta("embedded", "")
        graph.discard(store)


def reindex(store: Store, progress: Progress = no_progress, *, embed_again: bool = False) -> None:
    """Rebuild the keyword index, and discard what is made from the vectors, for upkeep to make again."""
    repair(store, progress)
    if embed_again:
        spaces.leave(store)
    graph.discard(store)
    with store.writing():
        store.execute("DELETE FROM meta WHERE key IN ('embedded', 'embedding', 'routing')")
    _rebuild_keywords(store, progress)


def _rebuild_keywords(store: Store, progress: Progress) -> None:
    last, done = store.value("SELECT coalesce(max(number), 0) FROM standings"), 0
    while done < last:
        progress("Indexing keywords", done, last)
        span, done = (done + 1, done + 2000), done + 2000
        with store.writing():
            store.execute("DELETE FROM keywords WHERE rowid BETWEEN ? AND ?", span)
            rows = store.query("SELECT number, text, tags FROM memories WHERE number BETWEEN ? AND ?", span)
            store.execute_many(
                "INSERT INTO keywords (rowid, words) VALUES (?, ?)",
                [
                    (number, keywords.indexed(" ".join([text, *json.loads(tags)])))
                    for number, text, tags in rows
                ],
            )


def _bad_stamps(store: Store, progress: Progress) -> list[int]:
    with store.reading():
        space, last = spaces.current(store), vectors.last_stamp(store)
        if not space.embedder:
            return []
        bad: list[int] = store.column(
            "SELECT stamp FROM vectors WHERE length(vector) != ? OR typeof(vector) != 'blob'"
            " OR NOT EXISTS (SELECT 1 FROM memories WHERE memories.number = vectors.number)",
            (space.dimensions * 4,),
        )
        for rows in vectors.after(store, space, 0):
            progress("Checking vectors", int(rows.stamps[0]), last)
            with np.errstate(all="ignore"):
                lengths = np.linalg.norm(rows.matrix, axis=1)
            bad += rows.stamps[~((np.abs(lengths - 1) < 0.01) | (lengths == 0))].tolist()
    return sorted(set(bad))
