"""Going through the memories that are new or have changed, a batch at a time."""

from mnemoscope.progress import Progress
from mnemoscope.review.proposals import propose
from mnemoscope.review.screening import held_proposal
from mnemoscope.store import Store, memories, standings
from mnemoscope.upkeep import StepReport

_BATCH = 500


def scan(store: Store, progress: Progress, cursor: str) -> StepReport:
    held = 0
    while True:
        numbers, tick = standings.changed_since(store, int(store.meta(cursor, "0")), _BATCH)
        if not numbers:
            return StepReport({"held": held})
        progress("Checking memories", tick, standings.last_tick(store))
        for record in memories.by_numbers(store, numbers).values():
            if record.status == "held" and not store.value(
                "SELECT 1 FROM review_memories WHERE memory = ?", (record.id,)
            ):
                held += propose(store, held_proposal(record, "It was put on hold."))
        store.set_meta(cursor, str(tick))
