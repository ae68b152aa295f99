from mnemoscope import demo
from mnemoscope.review import queue
from mnemoscope.review.items import Answer
from mnemoscope.review.kinds import KINDS
from mnemoscope.safety import doctor
from mnemoscope.store import Store, memories
from mnemoscope.times import DAY, to_seconds


def test_the_demo_has_every_kind_of_item_and_writes_only_within_its_own_folder():
    path = demo.ready_demo()
    with Store(path) as store:
        assert set(queue.pending_counts(store)) == set(KINDS)
        ages = [(store.clock() - to_seconds(record.at)) / DAY for record in memories.listed(store)]
        assert min(ages) < 7 < 365 < max(ages)
        items = [item for kind in ("skill", "write-back") for item in queue.pending(store, kind)]
        written = [each for item in items for each in queue.decide(store, item.id, Answer("approve")).written]
        assert written
        assert all(each.startswith(str(path.parent)) for each in written)
    assert doctor.examine(path).problems == []
    with Store(demo.ready_demo()) as store:
        assert "skill" not in queue.pending_counts(store)
