"""The task `check`: stale claims, contradictions and duplicates that take understanding to see."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mnemoscope.briefs import knowledge, stale
from mnemoscope.briefs.citations import Citation
from mnemoscope.briefs.material import Piece, batches, fitting, shortened, size
from mnemoscope.briefs.related import closest
from mnemoscope.briefs.suggestions import MISPLACED, Suggestion
from mnemoscope.briefs.task import Task
from mnemoscope.curation.proposals import Proposal
from mnemoscope.detectors.contradictions import contradiction_proposal
from mnemoscope.detectors.duplicates import duplicate_proposal
from mnemoscope.errors import InvalidInputError
from mnemoscope.review import queue
from mnemoscope.store import memories, places, scopes
from mnemoscope.text import digest, one_line
from mnemoscope.times import to_seconds
from mnemoscope.values import Record

_NEIGHBOURS = 5000
_LONGEST_FACT = 3000
_PLACE = 300
_LONGEST_NEIGHBOUR = 400
_LONGEST_REASON = 600


class CheckTask(Task):
    name = "check"
    kinds = ("stale", "contradiction", "duplicate")

    def waiting(self) -> list[list[Piece]]:
        fresh = self.unanswered(self._piece("f", fact) for fact in self._facts.values())
        facts = [self._facts[piece.memory_ids[0]] for piece in fresh]
        terse = [
            self._piece("f", fact, headed=before is None or before.context != fact.context)
            for before, fact in zip([None, *facts], facts, strict=False)
        ]
        return [
            [self._piece("f", self._facts[first.memory_ids[0]]), *rest]
            for first, *rest in batches(terse, self.room - _NEIGHBOURS)
        ]

    def background(self, asked: Sequence[Piece], room: int) -> list[Piece]:
        shown = {piece.memory_ids[0] for piece in asked}
        others = [
            Piece("n", fact.statement, [fact.id]) for fact in self._facts.values() if fact.id not in shown
        ]
        subjects = [piece._replace(text=self._facts[piece.memory_ids[0]].statement) for piece in asked]
        near = (self._piece("n", self._facts[each.memory_ids[0]]) for each in closest(others, subjects))
        short = (shortened(each._replace(key=""), _LONGEST_NEIGHBOUR) for each in near)
        return fitting(short, min(room, 2 * _NEIGHBOURS))

    def _piece(self, letter: str, fact: Record, *, headed: bool = True) -> Piece:
        where = [f"{self._relative(file)}:{line}" for file, line in fact.places[:1]] or [
            f"said {fact.at[:10]}"
        ]
        if headed:
            where.append(one_line(knowledge.headings(fact, 2), 120) or "no heading" * bool(fact.places))
        if fact.id in self._reported:
            where.append(f"already reported: {one_line(self._reported[fact.id])}")
        text = f"{fact.statement}\n[{'; '.join(filter(None, where))}]"
        return shortened(Piece(letter, text, [fact.id], digest(self.name, fact.id, fact.text)), _LONGEST_FACT)

    def _relative(self, file: str) -> str:
        folder, path = scopes.folder_of(self.scope), Path(file)
        return path.relative_to(folder).as_posix() if folder and path.is_relative_to(folder) else path.name

    @cached_property
    def _facts(self) -> dict[str, Record]:
        """In the order of their files, and then those that stand in none."""
        facts = knowledge.facts_of(self.store, self.scope)
        return {fact.id: fact for fact in sorted(facts, key=lambda fact: (not fact.places, fact.places[:1]))}

    @cached_property
    def _reported(self) -> dict[str, str]:
        items = queue.select(self.store, "kind = 'stale' AND state = 'pending' AND scope = ?", (self.scope,))
        return {memory: item.title for item in items for memory in item.memory_ids}

    def take(self, suggestion: Suggestion) -> str:
        if len(suggestion.text) > _LONGEST_REASON:
            raise InvalidInputError(f"`text` may have {_LONGEST_REASON} characters. Say it in a sentence.")
        facts, proofs = self._facts_and_proofs(suggestion)
        reason = " ".join(suggestion.text.split())
        if suggestion.kind == "stale":
            return stale.raise_claim(self.store, self.scope, self._claim(suggestion, facts, proofs, reason))
        proposal = self._pair(suggestion.kind, facts, reason)
        preview = "\n\n".join([proposal.preview, *(each.shown for each in proofs)])
        return self.raise_item(
            replace(proposal, preview=preview, payload={**proposal.payload, **suggestion.credit})
        )

    def _facts_and_proofs(self, suggestion: Suggestion) -> tuple[list[Record], list[Citation]]:
        """A quotation from a memory file cites the fact that stands there. Any other file is a proof."""
        ids, proofs = [], []
        for cited in suggestion.citations:
            if cited.piece:
                record = memories.get(self.store, cited.piece.memory_ids[0])
                if cited.piece.key and cited.piece.key != digest(self.name, record.id, record.text):
                    raise InvalidInputError(f"{cited.piece.id} was reworded since the brief was written.")
                ids.append(record.id)
            elif there := self._fact_at(cited):
                ids.append(there)
            else:
                proofs.append(cited)
        return memories.by_ids(self.store, list(dict.fromkeys(ids))), proofs

    def _fact_at(self, cited: Citation) -> str:
        placed = places.facts_in_file(self.store, str(Path(self.scope, cited.file).resolve()))
        there = (fact.id for fact in placed if fact.spot.line <= cited.line <= fact.spot.last_line)
        return next((each for each in there if each in self._facts), "")

    def _claim(
        self, suggestion: Suggestion, facts: Sequence[Record], proofs: Sequence[Citation], reason: str
    ) -> stale.Claim:
        if len(facts) != 1:
            raise InvalidInputError(
                f"A stale claim cites exactly one fact, and this cites {len(facts)}. Propose each alone."
            )
        if not proofs:
            raise InvalidInputError("Also cite the `file` of the project that disproves it, with a `quote`.")
        if any(each.should_be is not None for each in proofs):
            raise InvalidInputError(MISPLACED)
        [fact], wrong = facts, [each for each in suggestion.citations if each not in proofs]
        if any(each.should_be is not None for each in wrong) and not suggestion.correction:
            new = stale.mended(fact.statement, wrong)
        elif size([Piece("f", fact.statement)]) > _LONGEST_FACT - _PLACE:
            raise InvalidInputError(
                "This fact is too long to be shown whole. Mend only its wrong words, with `should_be`."
            )
        else:
            new = suggestion.correction
        if new == fact.statement:
            raise InvalidInputError("The correction changes nothing. Without one, the fact would be removed.")
        return stale.Claim(fact, wrong[0].quote, reason, new, proofs, suggestion.credit)

    def _pair(self, kind: str, facts: Sequence[Record], reason: str) -> Proposal:
        if len(facts) != 2:
            raise InvalidInputError(
                f"A {kind} cites exactly two different facts, and this cites {len(facts)}."
            )
        review = self.store.settings.review
        if not (review.contradictions if kind == "contradiction" else review.duplicates):
            raise InvalidInputError(f"The person has switched off questions about {kind}s.")
        older, newer = sorted(facts, key=lambda fact: to_seconds(fact.at))
        return (contradiction_proposal if kind == "contradiction" else duplicate_proposal)(
            older, newer, reason
        )
