"""Steps that are told in words: "Bumped the version", or an answer's numbered list."""

import re

from mnemoscope.distill.skills import vocabulary as known
from mnemoscope.distill.skills.steps import Step, activity_of, name_parts

_FEWEST = 3
_LIST_ITEM = re.compile(r"^ *\d{1,2}[.)] +(.+)", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s|\n")
_CLAUSE_END = re.compile(r"([,;] | and | then )")
_OPENING = re.compile(r"(?i)^(?:(?:i|we|you)(?:'ve| have)? |(?:and|then|first|next|finally),? )+")
_IRREGULAR = {"ran": "run", "built": "build", "sent": "send", "wrote": "write", "made": "make"}
_ACTIONS = (known.VERBS - known.QUERY_VERBS - known.PROGRAMS) | known.word_set(
    "archive attach clear collect commit compress configure convert copy draft drop email fetch filter group"
    " load make move notify post rebuild regenerate rename renew replace rotate save scale sign sort submit"
    " summarise summarize switch write bump prepare refresh translate wipe"
)


def prose_step(sentence: str) -> Step | None:
    """The step of one sentence, in the imperative if its verb is known."""
    words = sentence.split()[:30]
    if words and (verb := _verb(words[0])):
        words[0] = verb.capitalize()
    parts = [word for word in name_parts(" ".join(words)) if word not in ("the", "a", "an", "to", "v")]
    if not parts or parts[0].removesuffix("ed") in known.LOOKING_TOOLS | {"look", "open"}:
        return None
    stems = [stem for word in parts[:2] for stem in (word, word[:-1], word[:-2], word[:-3])]
    return Step(" ".join(parts[:2]), tuple(words), "work", activity_of(stems), "prose")


def steps_in_prose(answer: str) -> list[Step]:
    """The actions that an answer lists, or strings together in one sentence. A list of things has none."""
    text = answer[:2000].replace("**", "")
    items = [_OPENING.sub("", item).rstrip(". ") for item in _LIST_ITEM.findall(text)]
    if 2 * sum(map(is_action, items)) <= len(items):
        sentences = (each for each in _SENTENCE_END.split(text) if "," in each)
        items = max(map(_actions_in, sentences), key=len, default=[])
    steps = [step for item in items if (step := prose_step(item))]
    return steps if len(steps) >= _FEWEST else []


def _actions_in(sentence: str) -> list[str]:
    actions: list[str] = []
    parts = _CLAUSE_END.split(sentence.rstrip(".!: "))
    for link, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        if is_action(clause := _OPENING.sub("", part)):
            actions.append(clause)
        elif not actions:
            break
        else:
            actions[-1] += link + part
    return actions


def is_action(clause: str) -> bool:
    return bool(_verb(clause.partition(" ")[0]))


def _verb(word: str) -> str:
    word = word.lower()
    forms = [_IRREGULAR.get(word, word)]
    if word.endswith("ed"):
        forms += [word[:-1], word[:-2], word[:-3], word[:-3] + "y"]
    return next((form for form in forms if form in _ACTIONS), "")
