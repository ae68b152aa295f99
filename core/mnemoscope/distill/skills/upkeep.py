"""Mining skills in the background."""

from mnemoscope.progress import Progress
from mnemoscope.store import Store, standings
from mnemoscope.upkeep import StepReport

_MINED = "skills.mined"


def is_due(store: Store) -> bool:
    return standings.last_tick(store) - int(store.meta(_MINED, "0")) >= store.settings.distill.mine_after


def run(store: Store, progress: Progress) -> StepReport:
    from mnemoscope.distill.skills import events

    tick = standings.last_tick(store)
    events.scan(store, progress)
    store.set_meta(_MINED, str(tick))
    return StepReport()
