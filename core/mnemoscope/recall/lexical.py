"""Scoring memories by keywords.

FTS5 ranks at microseconds a row, too slow for a word that thousands of memories hold. So it only lists the
rows of each term, and BM25 is worked out here, counting a term once in each memory.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from mnemoscope.recall.arrays import Floats, Mask, Numbers, best, distinct, parsed
from mnemoscope.recall.catalog import Catalog
from mnemoscope.store import Store, keywords

STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren as at be because been before being both but by can
    could d did didn do does doesn doing don during each for from had has have having he her here hers herself
    him himself his how i if in into is isn it its itself just ll m many may me might more most much my myself
    no nor not of on once only or other our ours re s same shall she should so some such t than that the their
    theirs them themselves then there these they this those through to too until us ve very was wasn we were
    what when where which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)
_MOST_TERMS = 48
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.3
_CACHED_ROWS = 8_000_000


def content_terms(query: str) -> list[str]:
    """A query made only of stop words keeps them."""
    terms = keywords.terms(query)
    return ([term for term in terms if term not in STOP_WORDS] or terms)[:_MOST_TERMS]


@dataclass(frozen=True)
class Matches:
    rarity: Floats
    """By memory number: the summed rarity of the terms that it holds."""
    whole: float
    """The same for a memory that held every term."""
    found: Numbers
    """The allowed memories that hold a term, once for each."""
    term_count: int
    catalog: Catalog

    def coverage(self, numbers: Numbers) -> Floats:
        return self.rarity[numbers] / np.float32(self.whole or 1)

    def scores(self, numbers: Numbers) -> Floats:
        """BM25, scaled so that a memory of the mean length with every term has 1."""
        relative = self.catalog.columns["length"][numbers] / self.catalog.mean_length
        damping = 1 + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative)
        return np.asarray(self.coverage(numbers) * (1 + _SATURATION) / damping, np.float32)

    def top(self, count: int) -> Numbers:
        few = distinct(self.found[best(self.scores(self.found), count * self.term_count)])
        return few[best(self.scores(few), count)]


class KeywordIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._edition = self._rows = 0
        self._postings: dict[str, tuple[Numbers, int]] = {}

    def match(self, store: Store, terms: list[str], allowed: Mask) -> Matches:
        if self._edition != self._catalog.edition or self._rows > _CACHED_ROWS:
            self._edition, self._rows, self._postings = self._catalog.edition, 0, {}
        rarity, whole, found = np.zeros(len(self._catalog), np.float32), 0.0, [parsed("")]
        for term in terms:
            holders = self._holders(store, term)
            # A word that no memory holds counts as much as one that a single memory does.
            held = max(1, len(holders))
            weight = log(1 + (max(held, self._catalog.count) - held + 0.5) / (held + 0.5))
            rarity[holders] += weight
            whole += weight
            found.append(holders[allowed[holders]])
        return Matches(rarity, whole, np.concatenate(found), len(terms), self._catalog)

    def _holders(self, store: Store, term: str) -> Numbers:
        holders, known = self._postings.get(term, (parsed(""), 0))
        if known < (size := len(self._catalog)):
            sql = (
                "SELECT group_concat(rowid) FROM keywords WHERE keywords MATCH ? AND rowid >= ? AND rowid < ?"
            )
            added = parsed(store.value(sql, (keywords.quoted(term), known, size)))
            holders = np.concatenate([holders, added])
            self._postings[term], self._rows = (holders, size), self._rows + len(added) + 50
        return holders
