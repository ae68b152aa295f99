"""Masking keys, tokens and passwords before anything is stored."""

import re

MASK = "[secret]"

_SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"
    r"|\b(?:AKIA[0-9A-Z]{16}|gh[pousr]_\w{30,}|sk-[\w-]{20,}|xox[abprs]-[\w-]{10,}|eyJ[\w-]+\.[\w-]+\.[\w-]+)",
    re.DOTALL,
)


def mask(text: str) -> str:
    return _SECRET.sub(MASK, text)
