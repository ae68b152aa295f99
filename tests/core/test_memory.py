import pytest

import mnemoscope
from mnemoscope import InvalidInputError, Memory, NotFoundError


def test_the_main_job_through_the_api(tmp_path):
    with Memory.open(tmp_path / "agent.db") as memory:
        fact = memory.remember("Staging listens on port 8444", source="agent", tags=["ops"], scope=tmp_path)
        memory.remember("Releases are cut on Tuesdays")
        result = memory.recall("which port does staging use?", k=10)
        assert result.hits[0].id == fact.id
        assert memory.feedback(fact.id, up=True, recall_id=result.recall_id).confidence > fact.confidence
        memory.report_usage(result.recall_id, [fact.id])
        assert memory.edit(fact.id, "Staging listens on port 8555").id == fact.id
        assert (memory.pin(fact.id).pinned, memory.unpin(fact.id).pinned) == (True, False)
        assert memory.archive(fact.id).status == "archived"
        assert fact.id not in [hit.id for hit in memory.recall("staging port").hits]
        assert (memory.undo(), memory.redo()) == ("Archive 1 memory", "Archive 1 memory")
        assert memory.restore(fact.id).status == "active"
        assert memory.maintain() == []
    with Memory.open(tmp_path / "agent.db") as memory:
        assert [record.text for record in memory.records(scope=tmp_path)] == ["Staging listens on port 8555"]
        explanation = memory.explain(fact.id)
        assert sum(each.delta for each in explanation.factors) == pytest.approx(explanation.record.confidence)
        memory.purge(fact.id)
        with pytest.raises(NotFoundError):
            memory.get(fact.id)


@pytest.mark.parametrize("bad", [{"source": "rumour"}, {"at": "last Tuesday"}, {"strength": 2}])
def test_bad_arguments_are_named(bad):
    with Memory.open() as memory, pytest.raises(InvalidInputError, match=str(*bad.values())):
        memory.remember("Use pnpm", **bad)


def test_every_public_name_exists():
    assert all(getattr(mnemoscope, name) for name in mnemoscope.__all__)


def test_a_closed_store_says_so():
    with Memory.open() as memory:
        fact = memory.remember("Use pnpm", tags=None)
    with pytest.raises(mnemoscope.StoreError, match="closed"):
        memory.get(fact.id)
