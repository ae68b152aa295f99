"""Holding claims against a checkout: each reference is confirmed, stale or left alone."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from mnemoscope.checks import names, paths, records
from mnemoscope.checks.checkout import Checkout
from mnemoscope.checks.lines import Lines
from mnemoscope.checks.memo import Memo
from mnemoscope.checks.misses import Miss, Misses
from mnemoscope.checks.references import references
from mnemoscope.checks.tree import Tree
from mnemoscope.checks.values import Claim, Finding, Outcome, Reference
from mnemoscope.store.repositories import connected

_FOLDER = re.compile(r"(?<![\w/.-])[\w.-]+(?:/[\w.-]+)*(?=/)|(?<=`)[\w.-]+(?:/[\w.-]+)+(?=`)")


def judge(checkout: Checkout, claims: Iterable[Claim], memo: Memo, lines: Lines) -> list[Outcome]:
    """An outcome for each claim. Only what is gone from the default branch and from the disk is stale."""
    outcomes = {claim.id: Outcome(claim) for claim in claims}
    cited = [each for outcome in outcomes.values() for each in _cited(checkout, outcome.claim)]
    last_tip = memo.last("tip")
    foreseen = (_as_in_code(each.reference) for each in cited)
    code = names.Code(checkout.main, memo, checkout.changed_since(last_tip), filter(None, foreseen))
    in_code = code.spelling({each.reference.name for each in cited if each.reference.kind == "name"})
    memo.note(checkout.tip, "tip")
    missing = []
    for each in cited:
        if _is_in(checkout.main, each) or (each.reference.kind == "name" and each.reference.name in in_code):
            outcomes[each.claim.id].confirmed.append(each.reference)
        else:
            missing.append(each)
    missing = list(_not_on_disk(checkout, _without_twins(missing, outcomes.values()), outcomes))
    found = Misses(checkout, memo, lines, last_tip).explained(missing, outcomes.values())
    clearing = {text for each in found.values() if (text := _would_clear(each))}
    spelled = code.spelling(clearing)
    on_disk = names.sightings(checkout.unmerged, checkout.unmerged.files, clearing - spelled)
    spelled |= {text for _, text in on_disk}
    for each in missing:
        outcome, finding = outcomes[each.claim.id], found.get(each)
        if finding and records.is_harmless(finding, each.file or _name_of(each.claim), lines):
            outcome.is_doubtful = True
        elif finding and _would_clear(finding) not in spelled:
            outcome.findings.append(finding)
        elif finding and each.reference.kind == "name":
            _only_on_disk(checkout, outcome, each)
        else:
            outcome.is_doubtful |= each.reference.firm
    _join_causes(outcomes.values())
    return list(outcomes.values())


def _join_causes(outcomes: Collection[Outcome]) -> None:
    """What one commit took from one memory, with nothing to put in its place, is one decision."""
    findings = [each for outcome in outcomes for each in outcome.findings]
    commits = Counter(key for key, _ in {(each.cause.key, each.cause.commit) for each in findings})
    apart = {each.cause.key for each in findings if each.correction or commits[each.cause.key] > 1}
    pairs = [
        (each.cause.key, f"{each.claim.id} {each.cause.commit.id}")
        for each in findings
        if each.cause.commit and each.cause.key not in apart
    ]
    joined = {key: min(group) for group in connected(pairs) for key in group}
    for outcome in outcomes:
        outcome.findings = [
            each._replace(cause=each.cause._replace(key=joined.get(each.cause.key, each.cause.key)))
            for each in outcome.findings
        ]


def _cited(checkout: Checkout, claim: Claim) -> Iterator[Miss]:
    file = next(filter(None, (checkout.relative(each.file) for each in claim.passages)), "")
    folder = posixpath.dirname(file)
    owner = re.sub(r"(?:^|/)\..*", "", folder)  # the folder that a `.claude` or `.github` belongs to
    headed = [each for each in _FOLDER.findall(claim.context) if each in checkout.main.folders]
    folders = tuple(dict.fromkeys(filter(None, [folder, *reversed(headed), owner])))
    for reference in references(claim.statement, claim.context):
        meant = paths.from_root(reference, folders) if reference.kind == "path" else []
        if meant and (inner := reference.name.removeprefix(f"{checkout.root.name}/")) in checkout.main:
            meant.append(inner)  # written from the folder above
        is_known = not any(
            f"{path}/".startswith(checkout.main.closed) and path not in checkout.main for path in meant
        )
        if reference.kind != "path" or (meant and is_known):
            yield Miss(claim, reference, file, tuple(meant))


def _name_of(claim: Claim) -> str:
    return Path(claim.passages[0].file).name if claim.passages else ""


def _is_in(tree: Tree, cited: Miss) -> bool:
    if cited.reference.kind == "name":
        return bool(tree.ending_in(cited.reference.name))  # a module's name need not stand in any code
    return any(_paths_in(tree, cited)) if cited.meant else cited.reference.key in tree.declared


def _paths_in(tree: Tree, cited: Miss) -> Iterator[str]:
    yield from (path for path in cited.meant if path in tree)
    yield from (path for end in paths.ends_of(cited.reference) for path in tree.ending_in(end))


def _without_twins(missing: Sequence[Miss], outcomes: Iterable[Outcome]) -> list[Miss]:
    """Words may read as a path, a package or a name. One reading that holds is enough."""
    held = {(outcome.claim.id, each.start, each.text) for outcome in outcomes for each in outcome.confirmed}
    return [
        each for each in missing if (each.claim.id, each.reference.start, each.reference.text) not in held
    ]


def _not_on_disk(checkout: Checkout, missing: Sequence[Miss], outcomes: dict[str, Outcome]) -> Iterator[Miss]:
    """Leaves out what is uncommitted or on another branch. What git may be ignoring need not exist."""
    folders = checkout.folders_that_ignore() if any(each.meant for each in missing) else []
    anywhere = {
        each: [*each.meant, *paths.from_root(each.reference, folders)] for each in missing if each.meant
    }
    ignored = checkout.ignored({path for found in anywhere.values() for path in found})
    for each in missing:
        if each.meant:
            is_there = any(map(checkout.lies_on_disk, _paths_in(checkout.unmerged, each)))
        else:
            is_there = each.reference.kind != "name" and _is_in(checkout.unmerged, each)
        if is_there:
            _only_on_disk(checkout, outcomes[each.claim.id], each)
        elif ignored.intersection(anywhere.get(each, ())):
            yield each._replace(reference=each.reference._replace(firm=False), may_be_ignored=True)
        elif not any(map(checkout.lies_on_disk, each.meant)):
            yield each


def _only_on_disk(checkout: Checkout, outcome: Outcome, cited: Miss) -> None:
    if checkout.is_on_default:
        outcome.confirmed.append(cited.reference)
    else:
        outcome.on_branch = True


def _as_in_code(reference: Reference) -> str:
    if reference.kind == "path":
        return "" if reference.is_link else paths.ends_of(reference)[0]
    return reference.text if reference.kind in ("name", "dependency") else ""


def _would_clear(finding: Finding) -> str:
    """The words whose presence in code would clear it: a program may make the file, or call the package."""
    reference = finding.reference
    is_settled = finding.cause.commit and (finding.correction or reference.text != reference.name)
    return "" if reference.kind == "path" and is_settled else _as_in_code(reference)
