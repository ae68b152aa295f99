"""The background step that looks at every memory that is new or has changed."""

from mnemoscope.progress import Progress
from mnemoscope.store import Store, standings
from mnemoscope.upkeep import StepReport

CURSOR = "review.tick"


def is_due(store: Store) -> bool:
    return standings.last_tick(store) != int(store.meta(CURSOR, "0"))


def run(store: Store, progress: Progress) -> StepReport:
    from mnemoscope.review.scan import scan  # an idle window need not load the word lists

    return scan(store, progress, CURSOR)
