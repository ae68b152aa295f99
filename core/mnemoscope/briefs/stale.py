"""A model's stale claims as review items. Facts that one line of the project disproves share an item."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mnemoscope.briefs.citations import Citation
from mnemoscope.briefs.task import repeated
from mnemoscope.checks.kind import changed_lines
from mnemoscope.curation.previews import quoted
from mnemoscope.curation.proposals import Proposal, item_id, propose
from mnemoscope.errors import InvalidInputError
from mnemoscope.review import queue
from mnemoscope.review.answers import wording_of
from mnemoscope.review.items import Item
from mnemoscope.store import Store, links
from mnemoscope.store.bodies import texts_in
from mnemoscope.text import counted, one_line
from mnemoscope.values import Record


class Claim(NamedTuple):
    fact: Record
    wrong: str
    """The words of it that the model quoted."""
    reason: str
    correction: str
    """Empty where the fact should go."""
    proofs: Sequence[Citation]
    credit: Mapping[str, Any]


def mended(statement: str, wrong: Sequence[Citation]) -> str:
    """The statement, with each quotation as it should be."""
    for quote, new in ((each.quote, each.should_be) for each in wrong if each.should_be is not None):
        found = list(re.finditer(r"\s+".join(map(re.escape, quote.split())), statement))
        if len(found) != 1:
            raise InvalidInputError(
                f"“{one_line(quote)}” stands {counted(len(found), 'time')} in the fact."
                " For `should_be`, quote words that stand there once, with their case and backticks."
            )
        statement = statement[: found[0].start()] + new + statement[found[0].end() :]
    return statement.strip()


def raise_claim(store: Store, scope: str, claim: Claim) -> str:
    """Returns the id of its item, which may have waited already."""
    proposal = _proposal(scope, claim)
    earlier = queue.select(store, "kind = 'stale' AND state != 'stale' AND scope = ?", (scope,))
    # Another device names the project by its own folder.
    names = {_identity(each, claim.fact) for each in links.linked_with(store, scope)}
    for item in earlier:
        if item.id == proposal.id or names.intersection(texts_in(item.payload, "claims")):
            raise repeated(item)
    if alike := next((item for item in earlier if _can_join(item, proposal)), None):
        propose(store, proposal := _joined(alike, proposal))
    elif not propose(store, proposal):
        raise InvalidInputError("What this is about has changed since the brief was written.")
    return proposal.id


def _identity(scope: str, fact: Record) -> str:
    return wording_of(scope, "check", fact.text)


def _proposal(scope: str, claim: Claim) -> Proposal:
    fact, new, proof = claim.fact, claim.correction, claim.proofs[0]
    identity = _identity(scope, fact)
    said, deed = fact.text, "Approving archives it."
    if new:
        before, after = changed_lines(fact.statement, new, ())
        said = fact.text.removesuffix(fact.statement) + before
        deed = f"Corrected:\n{quoted(after)}" if after else "Correcting removes that."
    parts = [claim.reason, f"It says:\n{quoted(said)}", deed, *(each.shown for each in claim.proofs)]
    payload = {
        "reason": claim.reason,
        "corrections": [[fact.id, fact.statement, new]] * bool(new),
        "claims": [identity],
        "proof": f"{proof.file}:{proof.line}",
    }
    return Proposal(
        "stale",
        identity,
        f"“{one_line(claim.wrong, 60)}” is out of date. {one_line(claim.reason, 100)}",
        "\n\n".join(parts),
        [fact.id],
        scope,
        {**payload, **claim.credit},
        holds_while=[fact.id],
    )


def _can_join(item: Item, proposal: Proposal) -> bool:
    """Approving an item either corrects all its facts or archives them all."""
    theirs, ours = item.payload, proposal.payload
    return (
        item.state == "pending"
        and all(theirs.get(key) == ours[key] for key in ("proof", "author"))
        and all(isinstance(theirs.get(key), list) for key in ("corrections", "quotes"))
        and item.id in [item_id("stale", each) for each in texts_in(theirs, "claims")[:1]]
        and bool(theirs["corrections"]) == bool(ours["corrections"])
    )


def _joined(item: Item, proposal: Proposal) -> Proposal:
    grown = {
        key: [*item.payload[key], *(each for each in proposal.payload[key] if each not in item.payload[key])]
        for key in ("corrections", "claims", "quotes")
    }
    facts = [*item.memory_ids, *proposal.memory_ids]
    return replace(
        proposal,
        identity=texts_in(item.payload, "claims")[0],
        title=item.title,
        preview=f"{item.preview}\n\n{proposal.preview}",
        memory_ids=facts,
        payload={**item.payload, **grown},
        holds_while=facts,
    )
