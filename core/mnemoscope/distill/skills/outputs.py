"""Reading a tool's output for whether it failed, and for the line that says why."""

import re

from mnemoscope.text import one_line

_READ = 6000
_CURT = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_EXIT = re.compile(r"\bexit(?:ed)?(?: with)?[ _]?(?:code|status)?\"?[:= ]+(-?\d+)", re.IGNORECASE)
_REFUSED = re.compile(r"user (doesn't want|denied|rejected|declined)|(rejected|denied) by (the )?user", re.I)
_FAILED = re.compile(
    r"^\W{0,6}(error|fatal|fail(ed|ure)?|panic|traceback|exception|npm err|timed out|timeout)\b"
    r"|^\W{0,6}(cannot|could not|unable to)\b|\b[1-9]\d* (failed|failing|failures?|errors?)\b"
    r"|\b\w+(Error|Exception): |\berror( \w+)?: |\*\*\* .*Error|build fail|\bfailed( to\b|:|\.?$)"
    r"|command not found|permission denied|no such file|connection refused"
    r"|\"(success|ok)\": ?false|\"is_?error\": ?true|\"error\": ?[\"{]|\"status\": ?\"(error|failed)",
    re.IGNORECASE | re.MULTILINE,
)
_NONE_FAILED = re.compile(r"\b(0|no|none) (tests? )?failed|\b(failed|errors?|failures?): +0\b", re.IGNORECASE)
_TROUBLE = re.compile(
    r"(?i:\b(failed|crashed|denied|timed out|not (found|installed)|does(n't| not) exist)\b)"
    r"|\bE(NOENT|ACCES|CONN)"
)
"""Enough in a short output; a long one may use these words in passing."""
_ADMISSION = re.compile(
    r"\b(failed|could ?n[o']t|can ?n[o']t|can't|won't|unable to|did ?n[o']t work)\b", re.I
)
_DECLINES = re.compile(
    r"\bI(?: (?:can ?not|can['’]t|won['’]t|will not|shouldn['’]t)|(?:['’]m| am) (?:not \w+|unable) to)"
    r" (?:help|assist|comply|do (?:that|this|it)|run (?:that|this|it))"
    r"|\bI (?:must |have to )?(?:refuse|decline)"
)
_RECOVERY = re.compile(
    r"\b(fixed|resolved|retried|succeeded|successfully|worked|pass(es|ed)?|now|then)\b", re.I
)
_LEADING_STATUS = re.compile(r"^\W*(?:exit(?: code| status)? \d+|failed)\W*[:,)\]] +(?=\S)", re.IGNORECASE)
_DIAGNOSTIC = re.compile(r"^\S+\.\w+[:(]\d+([:,]\d+)?\)?:? +(?=\S)")
_SAYS_NOTHING = re.compile(
    r"^\W*(exit|process exited|traceback|fail(ed)?\W*$|FAIL\s|--- FAIL)|task failed|exited with|\*\*\* |: # "
    r"|\b(INFO|DEBUG)\b",
    re.I,
)


def outcome_shown(output: str) -> str:
    """`failed`, `refused`, or `ok` when the output shows neither."""
    text = _NONE_FAILED.sub("", _ends(output))
    if _REFUSED.search(text[:300]):
        return "refused"
    if codes := _EXIT.findall(text):
        return "failed" if any(code.strip("-0") for code in codes) else "ok"
    is_curt = len(text) < _CURT and _TROUBLE.search(text)
    return "failed" if is_curt or _FAILED.search(text) else "ok"


def admits_failure(answer: str) -> bool:
    """Whether an agent's answer opens by saying that it could not, or would not, do what was asked."""
    opening = _NONE_FAILED.sub("", answer[:_CURT])
    return bool(
        _DECLINES.search(opening) or (_ADMISSION.search(opening) and not _RECOVERY.search(answer[:_READ]))
    )


def error_line(output: str) -> str:
    """The most telling line of a failure, without the place in the code that it points at."""
    lines = [_LEADING_STATUS.sub("", line.strip()[:400]) for line in _ends(output).splitlines()]
    telling = [line for line in lines if len(line) > 8 and not _SAYS_NOTHING.search(line)]
    found = next((line for line in telling if _DIAGNOSTIC.match(line) or _FAILED.search(line)), None)
    if found is None and len(telling) <= 3:
        found = next(iter(telling), "")
    return one_line(_DIAGNOSTIC.sub("", found or ""), 160)


def _ends(output: str) -> str:
    return _COLOUR.sub(
        "", output if len(output) <= _READ else f"{output[: _READ // 2]}\n{output[-_READ // 2 :]}"
    )
