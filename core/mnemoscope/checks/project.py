"""Checking one project's memories, and recording what is news."""

from collections import Counter

from mnemoscope.checks import verdicts
from mnemoscope.checks.checkout import Checkout
from mnemoscope.checks.claims import claims_of
from mnemoscope.checks.items import StaleItems
from mnemoscope.checks.judging import judge
from mnemoscope.checks.lines import Lines
from mnemoscope.checks.memo import Memo
from mnemoscope.collector import collecting_rarely
from mnemoscope.store import Store, checkable, memories
from mnemoscope.store.changes import changing
from mnemoscope.text import digest

_PER_TRANSACTION = 100


@collecting_rarely()
def check(store: Store, scope: str, checkout: Checkout) -> Counter[str]:
    """Counts the memories whose check has changed, and the new items."""
    memo = Memo(store.folder("cache") / "checks" / f"{digest(scope)}.json")
    records = {record.id: record for record in checkable.in_scope(store, scope)}
    outcomes = judge(checkout, claims_of(store, [*records.values()]), memo, Lines())
    items = StaleItems(store, scope, checkout.first_commit(memo) or checkout.root.name)
    for outcome in outcomes:
        outcome.findings = [each for each in outcome.findings if not items.is_kept(each)]
    settled = [
        each for each in outcomes if not verdicts.awaits_merge(each, records[each.claim.id], checkout, memo)
    ]
    counts: Counter[str] = Counter()
    for start in range(0, len(settled), _PER_TRANSACTION):
        with changing(store, "", "system"):
            for each in settled[start : start + _PER_TRANSACTION]:
                counts["checked"] += verdicts.settle(store, records[each.claim.id], each, checkout, memo)
    # Where another device's later verdict stands against this one's outcome, its items stand too.
    suspect = [
        each.claim.id for each in settled if each.findings or records[each.claim.id].check == "disproved"
    ]
    disproved = {record.id for record in memories.by_ids(store, suspect) if record.check == "disproved"}
    agreed = [each for each in settled if bool(each.findings) == (each.claim.id in disproved)]
    unsettled = {each.claim.id for each in outcomes} - {each.claim.id for each in agreed}
    counts["stale"] = items.update((finding for each in agreed for finding in each.findings), unsettled)
    memo.save()
    return counts
