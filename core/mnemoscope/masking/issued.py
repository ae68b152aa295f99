"""Credentials whose issuer gives them a known prefix."""

import re
from functools import partial

from mnemoscope.masking.finder import Finder, Match, Span, finder

_LETTERS = r"[A-Za-z0-9]"
_URL_SAFE = r"[\w-]"

_SHAPES = {
    # cloud
    "AKIA ASIA ABIA": r"[A-Z0-9]{16,}+(?![a-z])",
    "AIza": _URL_SAFE + "{30,}",
    "ya29.": r"[\w-]{2}[\w.-]{17,}[\w-]",
    "GOCSPX-": _URL_SAFE + "{20,}",
    "LTAI": _LETTERS + "{16,}",
    "dop_v1_ doo_v1_ dor_v1_ sbp_ nfp_ rnd_": _LETTERS + "{28,}",
    "hvs. hvb. dp.pt. dp.st. tskey- sb_secret_ pscale_pw_ pscale_tkn_ fo1_": _URL_SAFE + "{24,}",
    "AGE-SECRET-KEY-": "[A-Z0-9]{40,}",
    # repositories and packages
    "ghp_ gho_ ghu_ ghs_ ghr_": _LETTERS + r"{20,}\w*",
    "github_pat_": r"\w{22,}",
    "glpat- glptt- gldt- glrt- glcbt- dckr_pat_": _URL_SAFE + "{18,}",
    "npm_ hf_ rubygems_": _LETTERS + "{30,}",
    "pypi-": "Ag" + _URL_SAFE + "{30,}",
    # chat and mail
    "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-": _URL_SAFE + "{10,}",
    "SG.": r"[\w-]{16,64}\.[\w-]{16,}",
    "xkeysib-": _URL_SAFE + "{30,}",
    # models and other APIs
    "sk-": _URL_SAFE + "{20,}",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": _LETTERS + "{14,}",
    "gsk_ xai- pplx- r8_ ntn_ secret_ lin_api_ shpat_ shpss_ shpca_ tvly- sntryu_ key-": _LETTERS + "{32,}",
    "nvapi- pcsk_ lsv2_ figd_ PMAK- sq0atp- sq0csp- glsa_ sntrys_": _URL_SAFE + "{22,}",
}
_ANCHORS = "_-.I"
"""Every prefix has one of these, so four scans of the text find them all."""

_WORDS = re.compile(r"(?:[a-z]{1,14}[-_])+(?:[a-z]{1,14}|v?\d{1,4})|(?:[A-Z]{1,14}[-_])+[A-Z]{1,14}")
_ESCAPE = re.compile(r"\\[nrt]$|%[0-9A-F]{2}$|\dm$")


def _judge(heads: list[int], match: Match, text: str) -> Span | None:
    start, end = match.start() + 1 - heads[(match.lastindex or 1) - 1], match.end()
    before = text[max(0, start - 3) : start]
    inside_word = before[-1:].isalnum() and before[-1:].isascii() and not _ESCAPE.search(before)
    return None if inside_word or _WORDS.fullmatch(text, start, end) else (start, end)


def _finder_for(anchor: str) -> Finder:
    branches, heads = [], []
    for prefixes, body in _SHAPES.items():
        for prefix in prefixes.split():
            if next(each for each in _ANCHORS if each in prefix) == anchor:
                head, _, rest = prefix.partition(anchor)
                branches.append(f"(?<={re.escape(head + anchor)}){re.escape(rest)}({body})")
                heads.append(len(head) + 1)
    # Most anchors in ordinary text have no long run after them, which spares trying each prefix.
    return finder(rf"{re.escape(anchor)}(?=[\w.-]{{10}})(?:{'|'.join(branches)})", partial(_judge, heads))


FINDERS = [_finder_for(anchor) for anchor in _ANCHORS]
