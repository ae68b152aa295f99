"""The task `rules`: lasting rules in what the person typed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mnemoscope.briefs import citations, knowledge, ledger, prompts
from mnemoscope.briefs.citations import Citation
from mnemoscope.briefs.material import Piece, batches, fitting, shortened
from mnemoscope.briefs.suggestions import Suggestion
from mnemoscope.briefs.task import Task
from mnemoscope.curation.previews import quoted
from mnemoscope.curation.proposals import Proposal, withdraw
from mnemoscope.curation.screening import reason_to_hold
from mnemoscope.detectors.rules import rule_identity
from mnemoscope.errors import InvalidInputError
from mnemoscope.json_values import objects_of
from mnemoscope.language.orders import resembles
from mnemoscope.review import queue
from mnemoscope.review.items import Item
from mnemoscope.store import Store, memories
from mnemoscope.store.bodies import text_in, texts_in
from mnemoscope.store.changes import changing
from mnemoscope.text import digest, normalised, one_line
from mnemoscope.times import to_iso
from mnemoscope.values import Episode, Statement

_BACKGROUND = 4500
_LONGEST_PROMPT = 1500
"""A longer one is mostly a pasted log, between the person's own first and last words."""
_LONGEST_RULE = 600
_MOST_CITED = 10


class _Saying(NamedTuple):
    memory_ids: tuple[str, ...]
    typed: str
    quote: str

    @classmethod
    def of(cls, piece: Piece, quote: str) -> "_Saying":
        return cls((*piece.memory_ids,), _typed(piece), quote)

    @property
    def sentence(self) -> str:
        """The whole prompt where it fits, since a few words cut from it can say the opposite."""
        return self.typed if len(self.typed) <= _LONGEST_RULE else self.quote

    @property
    def citation(self) -> Citation:
        return Citation(self.quote, Piece("p", self.typed, self.memory_ids))


class RulesTask(Task):
    name = "rules"
    kinds = ("fact",)

    def waiting(self) -> list[list[Piece]]:
        sayings = prompts.sayings(self.store, self.scope)
        groups = {each.id: group for group in prompts.alike(sayings) for each in group}
        # Conversations that ran side by side are told one after the other.
        names = dict.fromkeys(said[0].conversation for said in sayings)
        numbers = {name: number for number, name in enumerate(names, 1)}
        sayings.sort(key=lambda said: numbers[said[0].conversation])
        keyed = {self._key(said[0], groups[said[0].id]): said for said in sayings}
        done = ledger.answered(self.store, keyed)
        pieces = [
            self._piece(key, said, numbers[said[0].conversation], prompts.spread(groups[said[0].id]))
            for key, said in keyed.items()
            if key not in done
        ]
        # The latest come first, so that a reader meets a rule's reversal before the rule.
        return [batch[::-1] for batch in batches(pieces[::-1], self.room - _BACKGROUND)]

    def _key(self, prompt: Episode, alike: Sequence[Episode]) -> str:
        """Words that were answered are news once more, when they have become a habit."""
        return digest(self.name, self.scope, normalised(prompt.text), str(prompts.is_habit(alike)))

    def _piece(self, key: str, said: Sequence[Episode], conversation: int, spread: int) -> Piece:
        first = said[0]
        remarks = [f"{to_iso(first.at)[:10]}, conversation {conversation}", prompts.manner(first)]
        if spread > 1:
            remarks.append(f"much the same was typed in {spread} conversations")
        if occasion := prompts.occasion(self.store, first):
            remarks.append(f"the agent {occasion}")
        if noted := prompts.noted(self.store, first):
            remarks.append(f"afterwards it wrote to a memory file and said “{noted}”")
        words = shortened(Piece("p", first.text), _LONGEST_PROMPT).text
        text = f"{words}\n[{'; '.join(filter(None, remarks))}]"
        return Piece("p", text, [each.id for each in said[-_MOST_CITED:]], key)

    def background(self, asked: Sequence[Piece], room: int) -> list[Piece]:
        unapproved = (item for item in self._earlier() if item.state == "pending" or item.choice == "reject")
        earlier = [Piece("k", shown(item)) for item in unapproved]
        facts = knowledge.facts_of(self.store, self.scope)
        typed = [piece._replace(text=_typed(piece)) for piece in asked]
        in_skills = fitting(knowledge.in_skills(self.store, self.scope, typed), _BACKGROUND // 3)
        return fitting([*earlier, *in_skills, *knowledge.known(facts, typed)], min(room, 2 * _BACKGROUND))

    def take(self, suggestion: Suggestion) -> str:
        text = " ".join(suggestion.text.split())
        if len(text) > _LONGEST_RULE:
            raise InvalidInputError(
                f"A rule may have {_LONGEST_RULE} characters. Say it in a sentence or two."
            )
        said = [_Saying.of(piece, quote) for piece, quote in suggestion.cited("p") if _is_typed(piece, quote)]
        if not said:
            raise InvalidInputError("Quote the person's own words in a prompt, not the brackets or a file.")
        named = {piece.text for piece, _ in suggestion.cited("k")}
        amended = [item for item in self._earlier() if item.state == "pending" and shown(item) in named]
        # One on another subject was cited only as background.
        amended = [item for item in amended if prompts.telling(text) & prompts.telling(_rule_of(item))]
        self._check_is_new(text, said, amended)
        with changing(self.store, "", "system"):
            for item in amended:
                withdraw(self.store, item.id)
            return self.raise_item(self._proposal(replace(suggestion, text=text), said, amended))

    def _proposal(self, suggestion: Suggestion, said: Sequence[_Saying], amended: Sequence[Item]) -> Proposal:
        text = suggestion.text
        replaced = list(dict.fromkeys(one for item in amended for one in _wordings_of(item) if one != text))
        said = list(dict.fromkeys([*said, *(each for item in amended for each in self._sayings_of(item))]))
        cited = [*(each.memory_ids for each in said), *(item.memory_ids for item in amended)]
        ids = list(dict.fromkeys(memory for some in cited for memory in some))
        warning = reason_to_hold(text, Statement(text, source="agent"))
        reason = f"A model read this rule in what you typed. {warning}".strip()
        reason += f" It takes the place of “{replaced[0]}”" if replaced else ""
        # Only the person's words are a rule's evidence.
        suggestion = replace(suggestion, citations=[each.citation for each in said])
        payload = {"text": text, "sentence": said[0].sentence, "reason": reason, "replaces": replaced}
        sayings = dict.fromkeys(
            f"Said on {memories.get(self.store, each.memory_ids[0]).at[:10]}:\n{quoted(each.sentence)}"
            for each in said
        )
        return Proposal(
            "fact",
            rule_identity(self.scope, text),
            one_line(text, 100),
            "\n\n".join([reason, f"To remember:\n{quoted(text)}", *sayings]),
            ids,
            self.scope,
            payload | suggestion.credit,
            holds_while=ids[:1],
            weight=len(ids),
        )

    def _sayings_of(self, item: Item) -> list[_Saying]:
        quotes = objects_of(item.payload.get("quotes"))
        by_message = {text_in(each, "memory"): text_in(each, "quote") for each in quotes}
        by_message = by_message or dict.fromkeys(item.memory_ids[:1], text_in(item.payload, "sentence"))
        messages = memories.by_ids(self.store, list(by_message))
        return [_Saying((each.id,), each.text, by_message[each.id]) for each in messages]

    def _check_is_new(self, text: str, said: Sequence[_Saying], amended: Sequence[Item]) -> None:
        message_ids, quotes = {one for each in said for one in each.memory_ids}, [each.quote for each in said]
        for item in (each for each in self._earlier() if each not in amended):
            rule = _rule_of(item)
            is_same = any(
                resembles(text, each) or resembles(each, text) or normalised(text) == normalised(each)
                for each in _wordings_of(item)
            )
            # However a rejected rule is reworded, it rests on the same words of the same message.
            if item.choice == "reject" and (
                is_same or (message_ids & set(item.memory_ids) and _overlaps(item, quotes))
            ):
                raise InvalidInputError(f"The person rejected this rule before: “{one_line(rule, 200)}”")
            if is_same and item.choice != "reject":
                fate = "waits in the Inbox" if item.state == "pending" else "was approved"
                raise InvalidInputError(f"This already {fate}, as {item.id[:8]}: “{one_line(rule, 200)}”")
        for fact in knowledge.facts_of(self.store, self.scope):
            if resembles(text, fact.statement) and resembles(fact.statement, text):
                raise InvalidInputError(f"This is known already: “{one_line(fact.statement, 200)}”")

    def _earlier(self) -> list[Item]:
        return proposed_rules(self.store, self.scope)


def proposed_rules(store: Store, scope: str) -> list[Item]:
    """Those that wait and those that were decided, the latest first."""
    return queue.select(
        store, "kind = 'fact' AND state != 'stale' AND scope = ? ORDER BY opened DESC, id", (scope,)
    )


def _rule_of(item: Item) -> str:
    return text_in(item.payload, "text") or item.title


def _wordings_of(item: Item) -> list[str]:
    return [_rule_of(item), *texts_in(item.payload, "replaces")]


def shown(item: Item) -> str:
    return f"{_rule_of(item)}\n[{'waits in the Inbox' if item.state == 'pending' else 'rejected'}]"


def _typed(piece: Piece) -> str:
    return piece.text.rpartition("\n[")[0]


def _is_typed(piece: Piece, quote: str) -> bool:
    """A quotation may run on into the brackets."""
    return citations.holds(_typed(piece), quote) or citations.holds(quote, _typed(piece))


def _overlaps(item: Item, quotes: Sequence[str]) -> bool:
    earlier = [text_in(each, "quote") for each in objects_of(item.payload.get("quotes"))]
    return any(
        citations.holds(old, new) or citations.holds(new, old) or resembles(new, old)
        for old in filter(None, earlier or [text_in(item.payload, "sentence")])
        for new in quotes
    )
