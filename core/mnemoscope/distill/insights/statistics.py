"""How likely it is that two sets of days overlap by chance. A set of days is one bit for each."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Counts(NamedTuple):
    days: int
    first: int
    second: int
    both: int

    @classmethod
    def of(cls, first: int, second: int, among: int) -> "Counts":
        first, second = first & among, second & among
        return cls(among.bit_count(), first.bit_count(), second.bit_count(), (first & second).bit_count())

    @property
    def lead(self) -> float:
        """By how much one is likelier with the other than without, in the direction where that is more."""
        surplus = self.both * self.days - self.first * self.second
        spreads = [count * (self.days - count) for count in (self.first, self.second)]
        return surplus / min(spreads) if all(spreads) else 0.0


@lru_cache(maxsize=65_536)
def chance(*strata: Counts) -> float:
    """The exact probability of as many shared days or more, were the days shuffled within each stratum.

    With one stratum this is Fisher's one-sided test.
    """
    odds = [1.0]
    for stratum in strata:
        own = _overlaps(stratum.days, stratum.first, stratum.second)
        joined = [0.0] * (len(odds) + len(own) - 1)
        for before, earlier in enumerate(odds):
            for added, later in enumerate(own):
                joined[before + added] += earlier * later
        odds = joined
    return min(1.0, math.fsum(odds[sum(stratum.both for stratum in strata) :]))


def chance_within(first: int, second: int, among: int, strata: Iterable[int]) -> float:
    return chance(*(Counts.of(first, second, among & stratum) for stratum in strata))


def confidence(probability: float, tried: int) -> float:
    """The belief in a link, at most 0.99, from even odds and the chance of one as strong among all tried.

    A p-value overstates the evidence, so it is turned into the Bayes factor 1 / (-e p ln p). A confidence
    of 0.70 then takes a corrected p of about 0.05.
    """
    corrected = probability * tried
    if corrected >= 1 / math.e:
        return 0.5 * max(0.0, 1 - corrected) / (1 - 1 / math.e)
    against = -math.e * corrected * math.log(corrected) if corrected else 0.0
    return min(0.99, 1 / (1 + against))


@lru_cache(maxsize=16_384)
def _overlaps(days: int, first: int, second: int) -> tuple[float, ...]:
    ways = math.comb(days, second)
    return tuple(
        math.comb(first, both) * math.comb(days - first, second - both) / ways
        for both in range(min(first, second) + 1)
    )
