"""What the kinds of item about facts have in common: identities, and reading an answer."""

from mnemoscope.curation.edits import revise
from mnemoscope.errors import InvalidInputError
from mnemoscope.review.items import Answer
from mnemoscope.store import Store, memories
from mnemoscope.store.changes import Change
from mnemoscope.text import digest, normalised
from mnemoscope.values import Status


def wording_of(scope: str, *texts: str) -> str:
    """An identity made of words, so that a decision outlasts a re-import and a new wording is asked anew."""
    return digest(scope, *sorted(map(normalised, texts)))


def new_wording(answer: Answer) -> str | None:
    """The text that the person wrote, if any."""
    if answer.text is None and answer.choice != "edit":
        return None
    if not (answer.text or "").strip():
        raise InvalidInputError("The new wording is empty.")
    return (answer.text or "").strip()


def is_approval(answer: Answer, choices: str) -> bool:
    """For a kind that takes yes or no. `choices` says what they do, should the answer be neither."""
    if answer.choice not in ("approve", "edit", "reject"):
        raise InvalidInputError(f"{answer.choice!r} does not answer this item. {choices}")
    return answer.choice != "reject"


def settle(store: Store, change: Change, memory_id: str, status: Status, text: str | None = None) -> None:
    """The status is written even where it stays, so that another device's opposite choice is a conflict."""
    change.flush()
    state = memories.state(store, memory_id)
    revise(change, state, {"status": status} | ({"text": text} if text and text != state.text else {}))
