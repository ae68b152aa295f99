"""Which embedder the stored vectors came from."""

import secrets
from typing import NamedTuple

from mnemoscope.store import Store


class Space(NamedTuple):
    embedder: str = ""
    dimensions: int = 0
    epoch: str = ""
    """Changes whenever the vectors are discarded, which tells other processes to drop their copies."""


def current(store: Store) -> Space:
    try:
        embedder, dimensions, epoch = store.meta("space").split()
        return Space(embedder, int(dimensions), epoch)
    except ValueError:
        return Space()


def enter(store: Store, embedder: str, dimensions: int) -> Space:
    """Make this the store's space. The vectors of another go first, so that no two are ever compared."""
    if (space := current(store))[:2] == (embedder, dimensions):
        return space
    leave(store)
    with store.writing():
        if not current(store).embedder:
            store.set_meta("space", f"{embedder} {dimensions} {secrets.token_hex(4)}")
    return enter(store, embedder, dimensions)


def leave(store: Store) -> None:
    """Discard every vector, and all that was made from them."""
    with store.writing():
        store.execute("DELETE FROM meta WHERE key IN ('space', 'graph', 'routing', 'embedded')")
        store.execute("DELETE FROM centroids; DELETE FROM dropped_vectors")
        last = store.value("SELECT max(stamp) FROM vectors")
    while store.value("SELECT min(stamp) <= ? FROM vectors", (last,)):
        with store.writing():
            store.execute(
                "DELETE FROM vectors WHERE stamp IN (SELECT stamp FROM vectors WHERE stamp <= ? LIMIT 5000)",
                (last,),
            )
