"""Finding the pairs of traits that share more days than chance, busy days or the calendar explain."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple

from mnemoscope.distill.insights.statistics import Counts, chance, chance_within, confidence
from mnemoscope.distill.insights.traits import Calendar, Trait
from mnemoscope.settings.distill import DistillSettings

MIN_LEAD = 0.3
"""However certain a link is, it is no news unless one side makes the other this much likelier."""

_MOST_EXAMINED = 300
_SHARED_NOTES = 0.2
"""Two domains with more than this share of notes in common are one."""
_ALONE, _IN_STEP, _IN_STEP_APART = 0.5, 0.6, 0.4
"""The share of a scope's notes, and of their own days, from which two domains are counted over all days.

Whatever makes a day worth noting brings two things to the same day, so those days apart need less.
"""
_SPELL = 15
"""Days. Two things that are merely both frequent in one spell are not linked."""


class Lag(NamedTuple):
    """How many days after the first trait the second is looked for."""

    least: int
    most: int

    def before(self, days: int) -> int:
        """The days from which one of these is reached."""
        return days >> self.least | days >> self.most

    def after(self, days: int) -> int:
        return days << self.least | days << self.most


_SAME_DAY = Lag(0, 0)
_SHARE_OF = {_SAME_DAY: 1, Lag(1, 1): 1, Lag(2, 2): 0.15, Lag(1, 2): 0.15}
"""Of the allowance for error. The more days lie between two things, the more a link has to prove."""

Pair = tuple[Trait, Trait, Lag]


@dataclass
class Link:
    first: Trait
    second: Trait
    lag: Lag
    counts: Counts
    among: int
    """The days of the first trait that were counted."""
    chance: float
    confidence: float
    domains: tuple[set[str], set[str]] = field(default_factory=lambda: (set(), set()))
    """Of each side, with those of the weaker links that say the same."""

    @property
    def shared_days(self) -> int:
        return self.first.days & self.lag.before(self.second.days) & self.among

    @property
    def is_semantic(self) -> bool:
        return self.first.domain.startswith("~")


def find(
    calendar: Calendar, settings: DistillSettings, proposed: Sequence[tuple[Trait, Trait]] = ()
) -> list[Link]:
    """The links that pass the gate, the strongest first, among the calendar's traits and those proposed."""
    families: dict[tuple[int, Lag], list[Pair]] = defaultdict(list)
    own = combinations(calendar.traits(settings.insight_min_days), 2)
    for first, second in [*own, *proposed]:
        if first.domain != second.domain:
            sort = -1 if first.domain.startswith("~") else first.is_broad + second.is_broad
            families[sort, _SAME_DAY].append((first, second, _SAME_DAY))
            for lag in list(_SHARE_OF)[1:]:
                families[sort, lag] += [(first, second, lag), (second, first, lag)]
    # Each family gets its own share of the allowance for error, so that a few pairs of tags are not
    # drowned by thousands of pairs of words.
    shares = sum(_SHARE_OF[lag] for _, lag in families)
    promising = [
        (probability, tried, pair)
        for (_, lag), pairs in families.items()
        for tried in [round(len(pairs) * shares / _SHARE_OF[lag])]
        for probability, pair in _screened(calendar, pairs, settings)
        if confidence(probability, tried) >= settings.insight_min_confidence
    ]
    promising.sort(key=lambda each: each[0] * each[1])
    examined = (_examined(calendar, pair, tried, settings) for _, tried, pair in promising[:_MOST_EXAMINED])
    return _distinct(calendar, [link for link in examined if link])


def _screened(
    calendar: Calendar, pairs: Iterable[Pair], settings: DistillSettings
) -> Iterator[tuple[float, Pair]]:
    for pair in pairs:
        first, second, lag = pair
        if (first.days & lag.before(second.days)).bit_count() >= settings.insight_min_days:
            counts = Counts.of(first.days, lag.before(second.days), _days_counted(calendar, pair))
            if counts.lead >= MIN_LEAD:
                yield chance(counts), pair


def _days_counted(calendar: Calendar, pair: Pair) -> int:
    """A day with no note says nothing, unless the scope is a log of just these two, kept when they happen."""
    first, second, lag = pair
    later = lag.before(second.days)
    in_step = _IN_STEP_APART if lag.least else _IN_STEP
    is_their_log = (
        not (first.manner or second.manner)
        and len(first.notes) + len(second.notes) >= _ALONE * len(calendar.notes)
        and (first.days & later).bit_count() >= in_step * (first.days | later).bit_count()
    )
    days = calendar.span if is_their_log else calendar.noted
    return days & lag.before(days)


def _examined(calendar: Calendar, pair: Pair, tried: int, settings: DistillSettings) -> Link | None:
    first, second, lag = pair
    domains = calendar.domains_of(first), calendar.domains_of(second)
    if _is_one_domain(first, second, domains):
        return None
    among = _days_counted(calendar, pair) & ~_days_told_together(calendar, pair)
    counts = Counts.of(first.days, lag.before(second.days), among)
    if counts.both < settings.insight_min_days or counts.lead < MIN_LEAD:
        return None
    explanations = [[among], _by_activity(calendar, pair, among), _by_weekend(calendar), _by_spell(calendar)]
    if lag.least:  # the first must foretell the second better than the second foretells itself
        explanations += [[second.days >> day, ~second.days >> day] for day in range(lag.least)]
    worst = max(chance_within(first.days, lag.before(second.days), among, strata) for strata in explanations)
    belief = confidence(worst, tried)
    if belief < settings.insight_min_confidence:
        return None
    return Link(first, second, lag, counts, among, chance(counts), belief, (set(domains[0]), set(domains[1])))


def _is_one_domain(first: Trait, second: Trait, domains: tuple[frozenset[str], frozenset[str]]) -> bool:
    """Sleep and food may both be tagged `health`, but "slept late" and "slept badly" are about one thing."""
    common = domains[0] & domains[1]
    if first.domain.startswith("#") and second.domain.startswith("#"):
        common &= {first.domain, second.domain}
    return bool(common) or _overlap(first, second) > _SHARED_NOTES


def _days_told_together(calendar: Calendar, pair: Pair) -> int:
    """The days on which the two meet only within one memory or one conversation."""
    first, second, lag = pair
    contexts: tuple[dict[int, set[str]], ...] = (defaultdict(set), defaultdict(set))
    for of_day, trait, shifts in zip(contexts, (first, second), ({0}, {*lag}), strict=True):
        for place, shift in product(trait.notes, shifts):
            note = calendar.notes[place]
            of_day[calendar.places[place] - shift].add(note.conversation or note.memory)
    # They are apart only if each is also noted where the other is not.
    return sum(
        1 << day
        for day, own in contexts[0].items()
        if (other := contexts[1].get(day)) and (own <= other or other <= own)
    )


def _by_activity(calendar: Calendar, pair: Pair, among: int) -> Iterable[int]:
    """The days in up to five groups, by how much else was noted on them; in one if theirs are not busier."""
    first, second, lag = pair
    others = calendar.per_day - Counter(calendar.places[note] for note in first.notes | second.notes)
    for trait in (first, second):  # the rest of their own domains is no sign of a busy day
        if trait.manner:
            rest = calendar.domains[trait.domain] - first.notes - second.notes
            others -= Counter(calendar.places[note] for note in rest)
    days = (day for day in range(among.bit_length()) if among >> day & 1)
    activity = {day: sum(others[day + shift] for shift in {0, *lag}) for day in days}
    ordered = sorted(activity.values())
    shared = first.days & lag.before(second.days)
    if fmean(count for day, count in activity.items() if shared >> day & 1) <= fmean(ordered):
        return [among]
    return _grouped((day, bisect_left(ordered, count) * 5 // len(ordered)) for day, count in activity.items())


def _by_weekend(calendar: Calendar) -> Iterable[int]:
    first = calendar.window.start.weekday()
    return _grouped((day, (first + day) % 7 > 4) for day in range(calendar.span.bit_length()))


def _by_spell(calendar: Calendar) -> Iterable[int]:
    return _grouped((day, day // _SPELL) for day in range(calendar.span.bit_length()))


def _grouped(days: Iterable[tuple[int, int]]) -> Iterable[int]:
    groups: Counter[int] = Counter()
    for day, group in days:
        groups[group] |= 1 << day
    return groups.values()


def _distinct(calendar: Calendar, links: Sequence[Link]) -> list[Link]:
    """One link for all the ways in which the same two domains are tied."""
    kept: list[Link] = []
    for link in sorted(links, key=_rank):
        sides = [(link.first, link.domains[0]), (link.second, link.domains[1])]
        for stronger, order in ((each, order) for each in kept for order in (sides, sides[::-1])):
            known = list(zip((stronger.first, stronger.second), stronger.domains, strict=True))
            if all(_says_the_same(calendar, new, old) for new, old in zip(order, known, strict=True)):
                for (_, new_names), (_, names) in zip(order, known, strict=True):
                    names |= new_names
                break
        else:
            kept.append(link)
    return kept


def _rank(link: Link) -> float:
    # "Slept well, cooked" is as strong as "slept badly, ordered takeaway", but the exception is the news.
    usual = (link.counts.first + link.counts.second) / (2 * link.counts.days)
    return math.log(max(link.chance, 1e-300)) * (1 - usual / 2) * 0.9**link.lag.most


def _says_the_same(calendar: Calendar, new: tuple[Trait, set[str]], old: tuple[Trait, set[str]]) -> bool:
    (trait, names), (known, known_names) = new, old
    tagged = trait.domain.startswith("#") and known.domain.startswith("#")
    if (trait.domain in known_names if tagged else names & known_names) or _overlap(trait, known) >= 0.5:
        return True
    # With no tag to say so, cooking is known as the other side of takeaway by taking its place.
    counts = Counts.of(trait.days, known.days, calendar.noted)
    return not tagged and counts.both * counts.days <= 0.5 * counts.first * counts.second


def _overlap(one: Trait, other: Trait) -> float:
    return len(one.notes & other.notes) / min(len(one.notes), len(other.notes))
