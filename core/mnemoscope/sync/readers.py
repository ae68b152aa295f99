"""The formats that merge with the store by rules of their own, for the importer."""

import re
from collections import Counter
from collections.abc import Iterator

from mnemoscope.sources.reader import Applied, Item, Reader, Skip, Target
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.sync import archive
from mnemoscope.sync.lino import document
from mnemoscope.values import GLOBAL

_LOG_HEADER = re.compile(rf"\s*({document.LOG}|{document.BUNDLE})[ \t]*(\n|$)")


def _is_log(source: SourceFile) -> bool:
    # By its suffix too, so that a wrong header is told as that.
    return source.suffix == ".lino" or bool(_LOG_HEADER.match(source.head))


def _apply_log(source: SourceFile, target: Target) -> Iterator[Item]:
    from mnemoscope.sync.lino.merge import EventMerger

    log = document.parse(source.text(), "It is no valid .lino log")
    merger = EventMerger(
        target.store,
        source.origin,
        target.on_conflict,
        target.dry_run,
        target.scope or GLOBAL,
        label=target.label,
        actor=target.actor,
        action=target.action,
        progress=target.progress,
    )
    for taken in merger.merge(log):
        done = Counter(each.outcome for each in taken)
        yield Applied(done["added"], done["unchanged"] + done["outdated"], done["revised"], done["contested"])
        yield Skip("purged memory", done["purged"])
        yield Skip("event that is too long", done["refused"])


EXPORT = Reader("Mnemoscope export", archive.is_archive, apply=archive.apply_archive)
EVENT_LOG = Reader(".lino event log", _is_log, apply=_apply_log)
