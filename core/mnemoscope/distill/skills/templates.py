"""The usual form of a command, with placeholders for what varied."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from mnemoscope.distill.skills.runs import Run, conversations
from mnemoscope.distill.skills.shell import Words, unquoted
from mnemoscope.distill.skills.steps import Step

_STEADY = 0.75
_VOLATILE = {
    "date": re.compile(r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?:T[\d:]+Z?)?(?!\d)"),
    "version": re.compile(r"(?<![\d.])\d+\.\d+(?:\.\d+)?(?:-(?:rc|alpha|beta|next|dev)\.?\d*)?(?!\.?\d)"),
    "commit": re.compile(r"\b(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{7,40}\b"),
    "number": re.compile(r"(?<![\w.<])\d+(?![\w.])"),
}
_SHORT_FLAGS = {"-m": "message", "-am": "message", "-o": "output", "-f": "file", "-k": "pattern", "-t": "tag"}
_OPERANDS = {"git switch": "branch", "git push": "branch", "git merge": "branch", "git add": "files"}


@dataclass
class Template:
    text: str
    runs: list[Run]
    """Those that used this form."""
    examples: dict[str, str] = field(default_factory=dict)
    """A real value for each placeholder."""
    shape: str = ""
    """Its program, subcommands and flags, which stay as evidence grows."""


def templates(key: str, runs: Sequence[Run]) -> list[Template]:
    """Each form in which the runs took a step, the most used first."""
    forms: dict[Words, dict[Run, tuple[Step, list[Words]]]] = defaultdict(dict)
    seen: Counter[str] = Counter()
    for run in runs:
        steps = [use.step for use in run.done if use.step.key == key]
        seen.update({word for step in steps for word in step.words})
        for step in steps:
            shape, values = _split(step)
            forms[shape][run] = step, values
    usual = {word for word, count in seen.items() if 2 * count > sum(key in run.keys for run in runs)}
    ranked = sorted(forms.items(), key=lambda form: (-len(form[1]), len(form[0]), form[0]))
    return [_Filler(samples, usual).template(shape) for shape, samples in ranked[:4]]


def _split(step: Step) -> tuple[Words, list[Words]]:
    """The fixed words, with "" for each stretch of values between them, and those stretches."""
    named = tuple(step.key.lower().split())
    shape: list[str] = []
    values: list[Words] = []
    for place, word in enumerate(step.words):
        flag, equals, value = word.partition("=")
        if step.form == "tool":
            fixed = step.role != "edit" and (place == 0 or place % 2 == 1)
        elif equals and re.fullmatch(r"-*[A-Za-z][\w.-]*", flag):
            shape += [flag + "=", ""]
            values.append((value,))
            continue
        else:
            fixed = place == 0 or word[0] in "-|<>" or word.lower().startswith(named[1:]) or word in named
            fixed = fixed and (word in named or not any(each.search(word) for each in _VOLATILE.values()))
        if fixed:
            shape.append(word)
        elif shape[-1:] == [""] and not "".join(shape[-2:]).endswith("="):
            values[-1] += (word,)
        else:
            shape.append("")
            values.append((word,))
    return tuple(shape), values


class _Filler:
    def __init__(self, samples: dict[Run, tuple[Step, list[Words]]], usual: set[str]) -> None:
        self._runs = list(samples)
        self._steps = [step for step, _ in samples.values()]
        self._values = [values for _, values in samples.values()]
        self._usual = usual
        self._examples: dict[str, str] = {}

    def template(self, shape: Words) -> Template:
        stretches = zip(*self._values, strict=True)
        text = ""
        for before, part in zip(("", *shape), shape, strict=False):
            text += ("" if before.endswith("=") else " ") + (part or self._stretch(next(stretches), before))
        folder, count = Counter(step.folder for step in self._steps).most_common(1)[0]
        if folder and count >= _STEADY * len(self._steps) and conversations(self._runs) > 1:
            text = f"(cd {folder} &&{text})"
        return Template(text.strip(), self._runs, self._examples, " ".join(filter(None, shape)))

    def _stretch(self, samples: Sequence[Words], before: str) -> str:
        shortest = min(map(len, samples))
        words: list[str] = []
        for place in range(shortest):
            column = [sample[place] for sample in samples]
            steady = self._steady(column)
            if steady is None and any(len(sample) != shortest for sample in samples):
                rest = [" ".join(sample[place:]) for sample in samples]
                return " ".join([*words, self._placeholder(rest, "" if place else before, several=True)])
            words.append(steady if steady is not None else self._placeholder(column, "" if place else before))
        return " ".join(words)

    def _steady(self, column: Sequence[str]) -> str | None:
        """The word that stayed the same, perhaps but for a version, date or number in it."""
        if conversations(self._runs) < 2 and column[-1] in self._usual:
            return column[-1]
        general, examples = list(column), {}
        for name, pattern in [("", None), *_VOLATILE.items()]:
            if pattern and (found := pattern.search(general[-1])):
                general = [pattern.sub(f"<{name}>", word) for word in general]
                examples[name] = found[0]
            word, count = Counter(general).most_common(1)[0]
            if count >= _STEADY * len(column) and (examples or conversations(self._runs) > 1):
                self._examples |= {name: value for name, value in examples.items() if f"<{name}>" in word}
                return word
        return None

    def _placeholder(self, column: Sequence[str], before: str, *, several: bool = False) -> str:
        bare = [unquoted(word) for word in column]
        quote = column[-1][0] if bare[-1] != column[-1] and not several else ""
        shared = re.match(r".*[/:]|", commonprefix(bare)) if len(set(bare)) > 2 and not several else None
        start = shared[0] if shared and "//" not in shared[0] else ""
        example = bare[-1].removeprefix(start)
        name = base = self._name(bare[-1], before, several)
        for count in range(2, 20):
            if self._examples.setdefault(name, example) == example:
                break
            name = f"{base}-{count}"
        return f"{quote}{start}{' ' * (example[:1] == ' ')}<{name}>{quote}"

    def _name(self, value: str, before: str, several: bool) -> str:
        step = self._steps[-1]
        if step.key in _OPERANDS and not before.endswith("="):
            return _OPERANDS[step.key]
        if before in _SHORT_FLAGS:
            return _SHORT_FLAGS[before]
        is_path = " " not in value.strip() or several
        if "://" in value:
            return "url"
        if is_path and re.search(r"[/\\]|\.[a-z]{1,4}$", value) and not before.endswith((":", "=")):
            return "paths" if several else "path"
        if (before.startswith("-") and len(before) > 3) or before.endswith((":", "=")):
            return re.sub(r"\W+|_", "-", before.lower()).strip("-") or "value"
        return "values" if several else "name"
