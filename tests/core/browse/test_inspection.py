from mnemoscope.browse.inspection import inspect, number_of
from mnemoscope.curation import votes
from mnemoscope.store import memories
from mnemoscope.store.changes import changing
from tests.support import remember


def test_every_vote_counts_though_only_the_latest_are_told(store):
    fact = remember(store, "Use pnpm")
    with changing(store, "Vote"):
        for n in range(300):
            votes.vote(store, [fact.id], n % 3 > 0)
    seen = inspect(store, number_of(store, fact.id)[0])
    assert seen.record == memories.get(store, fact.id)
    assert (seen.record.up, len(seen.timeline.pieces), len(seen.explanation.history)) == (200, 301, 201)
