"""What a text tells an agent about commands: which to run, and the rules that can be counted."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from mnemoscope.distill.history import vocabulary as known
from mnemoscope.distill.history.steps import is_command, launched, parts_of, program_of, shell_steps
from mnemoscope.shell import Words

_LONGEST = 100_000
_LONGEST_CHECKLIST = 4
"""A fence of more commands is a menu to choose from."""
_FENCE = re.compile(r"^ *(?:```|~~~)(\w*)[^\n]*\n(.*?)^ *(?:```|~~~)", re.DOTALL | re.MULTILINE)
_SPAN = re.compile(r"`([^`\n]+)`")
_FIXED_WORD = re.compile(r"[\w./:=@+-]+")
_SENTENCE = re.compile(r"(?:`[^`\n]*`|[^\n.!?]|[.!?](?=\S))+")
_WORTH_READING = re.compile(r"(?i)`|~~~|\b(?:run|use|push|prefer)")
_BAD_EXAMPLE = re.compile(r"(?im)#.*(?:❌|\b(?:wrong|bad|never|don't|avoid)\b)")
_NEGATION = r"(?:never|do not|don['’]t|must not|avoid)"
_NEGATED = re.compile(rf"(?i)\b(?:{_NEGATION}|not|no longer|instead of|rather than|fails?|removed)\b")
_EXCEPTION = r"unless|except\w*"
_CONDITION = rf"if|when|only|{_EXCEPTION}"
_CONDITIONAL = re.compile(rf"(?i)\b(?:{_CONDITION}|optional\w*|either|or|may|can)\b")
_REASON = r"it|as|since|because"
_LIMITED = re.compile(rf"(?i)^(?:(?!\b(?:{_REASON})\b).)*\b(?:{_CONDITION})\b|\b(?:{_EXCEPTION})\b")
"""For the words after a rule. In its reason, "when" and "if" set no limit: "it hangs when offline"."""
_OPENS_WITH_CONDITION = re.compile(rf"(?i)\W*(?:{_CONDITION})\b")
_OPENS_WITH_EXCEPTION = re.compile(rf"(?i)\W*(?:{_EXCEPTION}|only (?:if|when))\b")
_ORDERS = re.compile(r"(?i)(?:\b(?:run|running|use|using|execute|with|via)\b[^`]{0,40}|^\W*|: )$")
_NO_ARGUMENT = "before|instead|not|never|rather|over|and|or|in|on|for|to|when|with|without|unless|because"
_BARE = re.compile(
    r"(?i:\b(?:run|use|prefer|not|never|instead of|rather than|over|and) )"
    rf"(?=([\w./-]+)((?: (?!(?:{_NO_ARGUMENT}|directly|here|after|first|as|if)\b)[\w./=:-]*\w)*))"
)
_EACH = r"(?:(?:you|we|each|every|any|an?|the|making|creating|opening|submitting|running) )*"
_GATE = re.compile(rf"(?i)\b(?:before|prior to) {_EACH}(?:(commit|push|pull request|PR\b)|`([^`]+)`)")
_GATED_WITHOUT = re.compile(rf"(?i)\b{_NEGATION} (commit|push)\w*(?: \w+)? without ")
_EXAMPLES = re.compile(r"\(`[^`]+`, `[^()]*\)")
"""Several commands in brackets may be a choice, of which any one will do."""
_GATES = {"commit": "git commit", "push": "git push", "pull request": "gh pr create", "pr": "gh pr create"}
_END = (
    r"(?: directly| here| in this \w+)?(?: \([^()]*\))?\s*(?:$|[:;—–]|, (?:it|as|since|use)\b| - | because)"
)
_NEVER = re.compile(
    rf"(?i)\b{_NEGATION} (?:run|use|pass|running|using) ((?:`[^`]+`(?:,? or |, )?)+)(?={_END})"
)
_NEVER_PUSH = re.compile(rf"(?i)\b{_NEGATION} push (?:directly )?to (?:the )?`?(main|master|trunk|develop)\b")
_INSTEAD = re.compile(
    r"(?i)\b(?:use|run|prefer) `(\s*[^`\s][^`]*)`(?: for [\w ]{1,40}?)?,? \(?(?:and )?"
    r"(?:not|never|instead of|rather than|over) ((?:`[^`]+`(?:,? or |, )?)+)"
)


class Rule(NamedTuple):
    form: Literal["before", "never", "instead"]
    command: str
    """To run before `other`, never to run, or to run in place of `other`."""
    other: str = ""

    def __str__(self) -> str:
        if self.form == "before":
            return f"Run `{self.command}` before `{self.other}`"
        return f"Use `{self.command}`, not `{self.other}`" if self.other else f"Never run `{self.command}`"


class Told(NamedTuple):
    commands: list[str]
    """Those that it says to run, as far as their first placeholder."""
    keys: list[str]
    """Of every step that it shows."""
    rules: list[Rule]


def told_by(statement: str, context: str = "") -> Told:
    """`context` holds the headings and lead-ins above the statement."""
    if not _WORTH_READING.search(statement := statement[:_LONGEST]):
        return Told([], [], [])
    fenced = [
        command
        for block in _blocks(statement)
        if not _BAD_EXAMPLE.search(block)
        for command in _commands(block)
    ]
    sentences = [_with_spans(each.strip()) for each in _SENTENCE.findall(_FENCE.sub("", statement))]
    ordered = [command for each in sentences for command in _ordered(each)]
    heading = context.rpartition(" › ")[2]
    rules = [
        rule
        for sentence, following in pairwise([*sentences, ""])
        if not (_OPENS_WITH_CONDITION.match(heading) or _OPENS_WITH_EXCEPTION.match(following))
        for rule in _rules(sentence)
    ]
    if not any(map(_NEGATED.search, (heading, *(sentences[-1:] if fenced else ())))) or _gate(heading):
        rules += _listed_rules(heading, sentences, fenced)
        ordered += fenced
    elif _NEGATED.search(heading):
        ordered = []
    return Told(list(dict.fromkeys(ordered)), keys_in(statement), list(dict.fromkeys(rules)))


def command_lines(text: str) -> list[str]:
    """What a Markdown text shows as commands."""
    spans = _SPAN.findall(_FENCE.sub("", text := text[:_LONGEST]))
    return [*_blocks(text), *filter(is_command, spans)]


def keys_in(text: str) -> list[str]:
    return sorted({step.key for line in command_lines(text) for step in shell_steps(line)})


def heading_of(words: Words, key: str) -> str:
    """A step's key as it was spelled: `pnpm test:unit`, where the key is `npm test`."""
    *_, innermost = filter(None, launched(words))
    program, operands, _ = _taken_apart(innermost)
    return " ".join([program, *operands[: key.count(" ")]])


def is_instance(words: Words, command: str) -> bool:
    """Whether the words run the command, perhaps behind a launcher and with more arguments."""
    wanted = command.split()
    if wanted[0].startswith("-"):
        return set(wanted) <= set(words)
    if program_of(wanted[-1]) not in " ".join(words).lower():  # which spares most commands being parsed
        return False
    program, operands, flags = _taken_apart(wanted)
    for stage in filter(None, launched(words)):
        if program_of(stage[0]) == program:
            _, given, given_flags = _taken_apart(stage)
            return given[: len(operands)] == operands and flags <= given_flags
    return False


def _taken_apart(words: Sequence[str]) -> tuple[str, list[str], set[str]]:
    program, rest = program_of(words[0]), [word.strip("'\"") for word in words[1:]]
    while len(rest) > 2 and rest[0] in known.VALUE_FLAGS:
        rest = rest[2:]
    if rest[:1] == ["run"] and known.SAME_PROGRAM.get(program, program) in known.TASK_RUNNERS:
        rest = rest[1:]
    return program, [word for word in rest if word[:1] != "-"], {word for word in rest if word[:1] == "-"}


def _blocks(text: str) -> Iterator[str]:
    for language, block in _FENCE.findall(text):
        script = re.sub(r"(?m)^\s*\$ ", "", block)
        if language.lower() in known.SHELL_TOOLS or (not language and is_command(script)):
            yield script


def _commands(line: str) -> list[str]:
    works = (part for part in parts_of(line) if part.step and part.step.role != "chore")
    fixed = (takewhile(_FIXED_WORD.fullmatch, part.words) for part in works)
    return [command for words in fixed if (command := " ".join(words))]


def _with_spans(sentence: str) -> str:
    """As in "use pnpm, not npm", where the commands were typed without backticks."""
    for match in reversed([] if "`" in sentence else list(_BARE.finditer(sentence))):
        start, end = match.start(1), match.end(2)
        if is_command(command := sentence[start:end].rstrip(".")) and "`" not in command:
            sentence = f"{sentence[:start]}`{command}`{sentence[start + len(command) :]}"
    return sentence


def _ordered(sentence: str) -> Iterator[str]:
    for span in _SPAN.finditer(sentence):
        lead = sentence[: span.start()]
        # A command that opens the sentence may be what it speaks of: "`make docs` fails on macOS".
        if _NEGATED.search(_SPAN.sub("", lead if lead.strip() else sentence)):
            return
        is_plain = is_command(span[1]) and " " in span[1]
        # A lone word is as likely a name in the code, unless the sentence hands it over to be run.
        if (is_plain and _ORDERS.search(_SPAN.sub("", lead))) or re.search(
            r"(?i)\b(run|commands with) $", lead
        ):
            yield from _commands(span[1])


def _gate(text: str) -> str:
    match = _GATE.search(text)
    return "" if not match else _GATES[match[1].lower()] if match[1] else "".join(_commands(match[2])[:1])


def _rules(sentence: str) -> Iterator[Rule]:
    forms = (_INSTEAD, _NEVER, _NEVER_PUSH, _GATED_WITHOUT)
    match = next(filter(None, (form.search(sentence) for form in forms)), None)
    if match is None:
        if (gate := _gate(sentence)) and not _CONDITIONAL.search(_SPAN.sub("", sentence)):
            yield from _before(gate, _ordered(_EXAMPLES.sub("", sentence)))
    elif _has_condition(sentence, match):
        return
    elif match.re is _INSTEAD:
        others = _SPAN.findall(match[2])
        yield from (Rule("instead", match[1].strip(), each) for each in others if is_command(each))
    elif match.re is _NEVER:
        banned = (each for each in _SPAN.findall(match[1]) if is_command(each) or each.startswith("--"))
        yield from (Rule("never", each) for each in banned)
    elif match.re is _NEVER_PUSH:
        yield Rule("never", f"git push origin {match[1]}")
    else:
        yield from _before(_GATES[match[1].lower()], _ordered(sentence[match.end() :]))


def _has_condition(sentence: str, rule: re.Match[str]) -> bool:
    before, after = (_SPAN.sub("", each) for each in (sentence[: rule.start()], sentence[rule.end() :]))
    return bool(_CONDITIONAL.search(before) or _LIMITED.search(after))


def _listed_rules(heading: str, sentences: Sequence[str], fenced: Sequence[str]) -> Iterator[Rule]:
    """For a fence or an entry under words such as "Before every commit"."""
    lead_in = sentences[-1] if sentences else ""
    if (gate := _gate(heading) or _gate(lead_in)) and not _CONDITIONAL.match(lead_in):
        if _LIMITED.search(heading) or _LIMITED.search(_SPAN.sub("", lead_in) if _gate(lead_in) else ""):
            return
        is_entry = re.match(r"(?i)\W*(?:(?:always )?run )?`", lead_in) and not _CONDITIONAL.search(lead_in)
        checklist = fenced if len(fenced) <= _LONGEST_CHECKLIST else ()
        yield from _before(gate, [*checklist, *(_ordered(lead_in) if is_entry else ())])


def _before(gate: str, commands: Sequence[str] | Iterator[str]) -> Iterator[Rule]:
    return (Rule("before", each, gate) for each in commands if not is_instance(tuple(each.split()), gate))
