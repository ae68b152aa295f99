"""The SKILL.md format: writing it, reading it, and saying line by line what is wrong with it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import yaml

from mnemoscope.distill import portability
from mnemoscope.errors import InvalidInputError
from mnemoscope.masking import mask

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
_LIMITS = {"name": 64, "description": 1024, "compatibility": 500}
_FIELDS = (*_LIMITS, "license", "allowed-tools", "metadata")
_AGENTS_FIELDS = (
    *("disable-model-invocation", "user-invocable", "argument-hint", "arguments", "when_to_use"),
    *("model", "effort", "context", "agent", "hooks", "paths", "shell"),
)
"""Beyond the format, and documented by Claude Code or Cursor. The other agents pass over them."""
_MAY_BE_LISTS = (*_AGENTS_FIELDS, "allowed-tools")
"""Claude Code takes them in brackets, as people write them."""
_LONG = 500


@dataclass(frozen=True)
class SkillDocument:
    name: str
    description: str
    body: str

    @property
    def text(self) -> str:
        # A JSON string is a YAML string. Some readers end the front matter at any "---", even in quotes.
        description = json.dumps(re.sub("-{3,}", "--", self.description), ensure_ascii=False)
        name = self.name if yaml.safe_load(self.name) == self.name else f'"{self.name}"'
        return f"---\nname: {name}\ndescription: {description}\n---\n\n{self.body}"


class Problem(NamedTuple):
    line: int
    """Counted from 1."""
    message: str
    blocks: bool = True
    """Whether it stands in the way of approval."""

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"


def parse(text: str) -> SkillDocument:
    """Raises InvalidInputError, with each problem and its line, unless agents can load the text."""
    found, fields = _checked(text)
    if blocking := [str(problem) for problem in found if problem.blocks]:
        raise InvalidInputError(f"This is not a valid SKILL.md. {' '.join(blocking)}")
    return SkillDocument(fields["name"], fields["description"], body_of(text))


def problems(text: str) -> list[Problem]:
    return _checked(text)[0]


def name_in(text: str) -> str:
    """The skill's name if it has a usable one, whatever else is wrong."""
    name = _checked(text)[1].get("name", "")
    return name if is_name(name) else ""


def is_name(name: str) -> bool:
    return (
        len(name) <= _LIMITS["name"]
        and bool(_NAME.fullmatch(name))
        and not _RESERVED_ON_WINDOWS.fullmatch(name)
    )


def body_of(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    return text[front.end() :].lstrip("\r\n") if front else text


def _checked(text: str) -> tuple[list[Problem], dict[str, str]]:
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        found = list(_front_matter_problems(front[1], fields))
    else:
        found = [Problem(1, "Start with a line of ---, the name and description, and another line of ---.")]
    return sorted([*found, *_text_problems(text)]), fields


def _front_matter_problems(source: str, fields: dict[str, str]) -> Iterator[Problem]:
    try:
        strict = list(_beyond_plain_yaml(source))
        root = None if strict else yaml.compose(source, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark, reason = getattr(error, "problem_mark", None), getattr(error, "problem", "it cannot be read")
        yield Problem(
            mark.line + 2 if mark else 2, f"Invalid YAML ({reason}). Put text with a colon in quotes."
        )
        return
    yield from strict
    seen = set()
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        line, field = key.start_mark.line + 2, str(key.value)
        if field in seen:
            yield Problem(line, f"`{field}` is given twice.")
        elif message := _field_problem(field, value):
            yield Problem(line, message)
        elif isinstance(value, yaml.ScalarNode):
            fields[field] = value.value
        seen.add(field)
    if not strict:
        yield from (
            Problem(1, f"A `{each}` is missing.") for each in ("name", "description") if each not in seen
        )


def _beyond_plain_yaml(source: str) -> Iterator[Problem]:
    """The format's own validator reads only a subset of YAML."""
    if "---" in source:
        yield Problem(
            source[: source.index("---")].count("\n") + 2, "Three hyphens would end the front matter."
        )
    fancy = (
        yaml.FlowSequenceStartToken,
        yaml.FlowMappingStartToken,
        yaml.AnchorToken,
        yaml.AliasToken,
        yaml.TagToken,
    )
    field = ""
    for token in yaml.scan(source):
        if isinstance(token, yaml.ScalarToken) and token.start_mark.column == 0:
            field = token.value
        if isinstance(token, fancy) and not (isinstance(token, fancy[0]) and field in _MAY_BE_LISTS):
            yield Problem(
                token.start_mark.line + 2, "Put a value that starts with [, {, &, * or ! in quotes."
            )
            return


def _field_problem(field: str, node: yaml.Node) -> str:
    if field in _AGENTS_FIELDS:
        return ""
    if field not in _FIELDS:
        return (
            f"Agents know no field `{field}`. Move it under `metadata`, or use one of {', '.join(_FIELDS)}."
        )
    if field not in _LIMITS:
        keys = [str(key.value) for key, _ in node.value] if isinstance(node, yaml.MappingNode) else []
        return f"A key under `{field}` is given twice." if len(set(keys)) < len(keys) else ""
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        return f"The {field} must be some text."
    if len(node.value) > _LIMITS[field]:
        return f"The {field} may have {_LIMITS[field]} characters, and this has {len(node.value)}."
    if field == "name" and not is_name(node.value):
        return "The name becomes a folder: use a-z and 0-9, with single hyphens between words."
    return ""


def _text_problems(text: str) -> Iterator[Problem]:
    lines = text.split("\n")
    if (masked := mask(text)) != text:
        changed = (
            n for n, pair in enumerate(zip(lines, masked.split("\n"), strict=False), 1) if len({*pair}) > 1
        )
        yield Problem(next(changed, 1), "This looks like a key or a password. Name a variable instead.")
    for number, line in enumerate(lines, 1):
        if home := portability.HOME.search(line):
            yield Problem(
                number, f"{home[0]} is one person's folder. Use ~ or a relative path.", blocks=False
            )
    if not body_of(text).strip():
        yield Problem(len(lines), "There are no instructions under the front matter.", blocks=False)
    if len(lines) > _LONG:
        yield Problem(_LONG + 1, f"Agents follow a skill best when it is under {_LONG} lines.", blocks=False)
