"""The shape of a model's answer, and reading one proposal of it. All of it is untrusted."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mnemoscope.briefs import citations
from mnemoscope.briefs.citations import Citation
from mnemoscope.briefs.material import Piece
from mnemoscope.errors import InvalidInputError
from mnemoscope.json_values import text_of
from mnemoscope.language.hidden import has_hidden
from mnemoscope.masking import mask
from mnemoscope.store import Store
from mnemoscope.text import one_line, storable

MOST_PROPOSALS = 50
MISPLACED = "`should_be` belongs in the evidence, beside the quotation from the fact that it mends."

_MOST_EVIDENCE = 200
_LONGEST_TEXT = 20_000
_LONGEST_QUOTE = 2000
_FORM = '{"proposals": [{"kind": …, "text": …, "evidence": [{"id": …, "quote": …}]}]}'
_STRING = {"type": "string"}


@dataclass(frozen=True)
class Suggestion:
    """A proposal whose quotations have been found."""

    kind: str
    text: str
    citations: Sequence[Citation]
    author: str
    correction: str = ""

    def cited(self, letters: str) -> list[tuple[Piece, str]]:
        """The pieces with one of these letters, each with its quotation."""
        return [(c.piece, c.quote) for c in self.citations if c.piece and c.piece.id[0] in letters]

    @property
    def memory_ids(self) -> list[str]:
        pieces = (each.piece for each in self.citations if each.piece)
        return list(dict.fromkeys(memory for piece in pieces for memory in piece.memory_ids))

    @property
    def credit(self) -> dict[str, Any]:
        """What each item's payload says of who wrote it, and on what evidence."""
        quotes = [each.to_json() for each in self.citations]
        return {"author": self.author, "quotes": quotes, "note": f"{self.author} proposed this."}


def schema(kinds: Sequence[str]) -> dict[str, Any]:
    extras = [field for kind, field in (("insight", "theme"), ("stale", "should_be")) if kind in kinds]
    cited = dict.fromkeys(("id", "file", "quote", *extras), _STRING)
    fields = {"kind": {"enum": list(kinds)}, "text": _STRING, "evidence": _list_of(cited, ["quote"])}
    fields |= {"correction": _STRING} if "stale" in kinds else {}
    proposals = _list_of(fields, ["kind", "text", "evidence"])
    return {"type": "object", "properties": {"proposals": proposals}, "required": ["proposals"]}


def _list_of(fields: Mapping[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "object", "properties": fields, "required": required}}


def proposals_in(answer: object) -> list[Any]:
    """`answer` is JSON, as text or as data."""
    if isinstance(answer, str):
        try:
            answer = json.loads(answer.strip().removeprefix("```json").strip("`"), strict=False)
        except (ValueError, RecursionError) as error:
            raise InvalidInputError(f"The answer is not valid JSON ({error}). Its form is {_FORM}.") from None
    proposals = answer.get("proposals") if isinstance(answer, Mapping) else answer
    if not isinstance(proposals, list):
        raise InvalidInputError(f"The answer has no list of proposals. Its form is {_FORM}.")
    if len(proposals) > MOST_PROPOSALS:
        raise InvalidInputError(
            f"An answer may have {MOST_PROPOSALS} proposals, and this has {len(proposals)}."
        )
    return proposals


def read(
    store: Store, scope: str, material: Mapping[str, Piece], kinds: Sequence[str], given: Any, author: str
) -> Suggestion:
    """Raises InvalidInputError with a reason that lets the model mend its proposal."""
    if not isinstance(given, Mapping):
        raise InvalidInputError("A proposal is an object with a kind, a text and evidence.")
    if given.get("kind") not in kinds:
        raise InvalidInputError(f"In this brief, `kind` must be {' or '.join(kinds)}.")
    if not (text := _words(given, "text", _LONGEST_TEXT)):
        raise InvalidInputError("The proposal has no `text`.")
    if given.get("should_be"):
        raise InvalidInputError(MISPLACED)
    evidence = given.get("evidence")
    if not isinstance(evidence, list) or not 0 < len(evidence) <= _MOST_EVIDENCE:
        raise InvalidInputError(f"`evidence` must list from 1 to {_MOST_EVIDENCE} quotations.")
    cited = [_citation(store, scope, material, each) for each in evidence]
    return Suggestion(given["kind"], text, cited, author, _words(given, "correction", _LONGEST_TEXT))


def _citation(store: Store, scope: str, material: Mapping[str, Piece], given: Any) -> Citation:
    if not isinstance(given, Mapping) or not (given.get("id") or given.get("file")):
        raise InvalidInputError("Each piece of evidence needs an `id` or a `file`, and a `quote`.")
    quote = storable(text_of(given.get("quote"))).strip()
    if given.get("id"):  # the material is masked already, and may be quoted whole
        found = citations.in_material(store, material, storable(str(given["id"])), quote)
    else:
        found = citations.in_file(scope, _words(given, "file", 1000), quote)
        if has_hidden(quote, strays=True):
            raise InvalidInputError(
                f"The quotation from {found.file} has characters that a person cannot see."
            )
    return found._replace(
        quote=mask(quote)[:_LONGEST_QUOTE],
        theme=_words(given, "theme", 100),
        should_be=_words(given, "should_be", _LONGEST_QUOTE)
        if isinstance(given.get("should_be"), str)
        else None,
    )


def _words(given: Mapping[str, Any], field: str, longest: int) -> str:
    text = storable(text_of(given.get(field))).strip()
    if len(text) > longest:
        raise InvalidInputError(f"`{field}` may have {longest:,} characters.")
    if (masked := mask(text)) != text:
        line = next((each for each in masked.split("\n") if each not in text), masked)
        raise InvalidInputError(
            f"`{field}` holds what looks like a key or a password, at “{one_line(line, 200)}”."
            " Leave that out."
        )
    if has_hidden(text, strays=True):
        raise InvalidInputError(f"`{field}` has characters that a person cannot see.")
    return text
