"""Finding routines: steps that keep coming together, and steps that keep following one kind of request."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import lgamma, log
from typing import Any

from mnemoscope.distill.skills import requests
from mnemoscope.distill.skills.footprint import Footprint, is_goal
from mnemoscope.distill.skills.runs import Run, conversations
from mnemoscope.distill.skills.steps import Step
from mnemoscope.distill.skills.vocabulary import CHECKS, DECISIVE, EVERYDAY
from mnemoscope.settings.distill import DistillSettings

Vectors = Callable[[Sequence[int]], Mapping[int, Any]]
"""The vectors of those of the numbered memories that have one."""

USUAL = 0.6
"""The share of a routine's runs from which a step belongs to it without a doubt."""
_NEAR = 6
_CHANCE = 0.5
"""How many pairs, of all that a project has, may be expected to pass by chance."""
_MOST_STEPS = 12
_MOST_ROUTINES = 60
_MOST_REQUESTS = 200


@dataclass(frozen=True)
class Routine:
    steps: list[Step]
    """In their usual order."""
    runs: list[Run]
    """Those in which it worked, the oldest first."""
    requests: list[Run]
    """Those of them that were asked for in like words, if most were."""

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.steps)

    def share(self, key: str) -> float:
        return sum(key in run.keys for run in self.runs) / len(self.runs)


def find_routines(runs: Sequence[Run], settings: DistillSettings, vectors: Vectors) -> list[Routine]:
    """The routines of one project, the best attested first. No two are variants of each other."""
    found: list[Routine] = []
    by_request = _Finder(runs, settings, vectors, found)
    by_request.follow_steps()
    _Finder(by_request.leftovers(), settings, vectors, found).follow_steps()
    by_request.follow_requests()
    return sorted(found, key=lambda routine: -conversations(routine.runs))


class _Finder:
    def __init__(
        self, runs: Sequence[Run], settings: DistillSettings, vectors: Vectors, found: list[Routine]
    ) -> None:
        self._found = found
        self._runs, self._settings, self._vectors = runs, settings, vectors
        self._steps = {use.step.key: use.step for run in runs for use in run.done}
        places: dict[str, set[int]] = defaultdict(set)
        for place, run in enumerate(runs):
            for key in run.keys:
                places[key].add(place)
        self._places = {key: among for key, among in places.items() if self._recurs(among)}
        # The runs in which a step is not yet explained by a routine.
        self._open = {key: set(among) for key, among in self._places.items()}

    def follow_steps(self) -> None:
        """Grow a routine from each pair of steps that are seldom far apart."""
        for (one, other), together in sorted(self._pairs().items(), key=self._seed_order):
            unexplained = [self._open[key] for key in (one, other)]
            leading = [self._open[key] for key in (one, other) if is_goal(self._steps[key])] or unexplained
            among = together.intersection(*leading)
            if self._recurs(among) and self._are_linked(one, other, len(among)):
                self._consider(among, (one, other), worth=2)

    def follow_requests(self) -> None:
        """What people ask for again and again is worth a skill even if it is short."""
        for key in sorted(self._open, key=lambda key: (-len(self._open[key]), key))[:_MOST_ROUTINES]:
            if _worth(self._steps[key]) >= 0.5 and self._recurs(self._open[key]):
                for alike in self._alike(self._open[key]):
                    self._consider(set(alike), (key,), worth=1)
                # A deployment says what it is for, in whatever words it was asked for.
                ran = {place for place in self._open[key] if self._runs[place].uses}
                if self._steps[key].activity in DECISIVE and self._recurs(ran):
                    self._consider(ran, (key,), worth=1)

    def leftovers(self) -> list[Run]:
        """The unexplained steps of requests that follow on, as one run: a routine asked for step by step."""
        joined: list[Run] = []
        latest: dict[str, Run] = {}
        for place, run in enumerate(self._runs):
            if uses := [use for use in run.done if run.uses and place in self._open.get(use.step.key, ())]:
                earlier = latest.get(run.conversation)
                are_stages = earlier and all(use.step.activity for use in (earlier.uses[-1], uses[0]))
                if not (earlier and (are_stages or requests.follows_on(run.request))):
                    joined.append(earlier := Run(run.conversation, run.at))
                    latest[run.conversation] = earlier
                earlier.uses += uses
        return joined

    def _are_linked(self, one: str, other: str, together: int) -> bool:
        """A rare step meets a very common one by chance, so such a pair has more to prove."""
        rarer, commoner = sorted((one, other), key=lambda key: len(self._places[key]))
        rare, common = len(self._places[rarer]), len(self._places[commoner])
        if 2 * together < rare or 2 * together >= common:
            return 2 * together >= rare
        if together >= 0.8 * rare and self._steps[rarer].activity:
            return True
        ways = lgamma(rare + 1) - lgamma(together + 1) - lgamma(rare - together + 1)
        by_chance = ways + together * log(common / len(self._runs))  # a bound on the binomial tail
        return by_chance + 2 * log(len(self._places)) < log(_CHANCE)

    def _pairs(self) -> dict[tuple[str, str], set[int]]:
        pairs: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, run in enumerate(self._runs):
            for pair in self._neighbours(run):
                pairs[pair].add(place)
        return pairs

    def _neighbours(self, run: Run) -> Iterator[tuple[str, str]]:
        steps = [use.step for use in run.done if run.uses and use.step.key in self._places]
        steps = [step for step in steps if step.role != "edit" and step.activity not in ("fetch", "stage")]
        for place, step in enumerate(steps):
            for later in steps[place + 1 : place + _NEAR]:
                if step.key != later.key and max(_worth(step), _worth(later)) == 1:
                    yield min(step.key, later.key), max(step.key, later.key)

    def _seed_order(self, seed: tuple[tuple[str, str], set[int]]) -> tuple[Any, ...]:
        """Goals go first, so that a release keeps its tests and the plain checks keep the other runs."""
        pair, together = seed
        steps = [self._steps[key] for key in pair]
        return not any(map(is_goal, steps)), -len(together), -sum(map(_worth, steps)), pair

    def _consider(self, among: set[int], seed: Collection[str], worth: float) -> None:
        if len(self._found) >= _MOST_ROUTINES:
            return
        steps = [self._steps[key] for key in self._members(among, seed)]
        says_nothing = len(steps) == 1 and (
            steps[0].activity in (*CHECKS, "install", "push") or steps[0].form == "prose"
        )
        if says_nothing or sum(map(_worth, steps)) < worth:
            return
        for step in steps:
            self._open[step.key] -= among
        footprint = Footprint.of(steps)
        if not any(footprint.is_variant_of(routine.footprint) for routine in self._found):
            runs = [self._runs[place] for place in sorted(among)]
            alike = next(iter(self._alike(among)), [])
            asked = [self._runs[place] for place in alike if 2 * len(alike) > min(len(among), _MOST_REQUESTS)]
            self._found.append(Routine(_in_order(steps, runs), runs, asked))

    def _members(self, among: set[int], seed: Collection[str]) -> list[str]:
        counts = Counter(key for place in among for key in self._runs[place].keys if key in self._places)
        usual = [self._steps[key] for key, count in counts.items() if count >= USUAL * len(among)]
        has_goal = any(map(is_goal, usual))
        sends = any(step.activity in ("commit", "push") for step in usual)

        def belongs(key: str) -> bool:
            share, step = counts[key] / len(among), self._steps[key]
            seldom_elsewhere = 2 * counts[key] >= len(self._places[key])
            if step.role != "work" or (step.activity in EVERYDAY and not sends):
                return share >= 0.8 and (seldom_elsewhere or step.role == "edit" or share == 1)
            fits = has_goal or step.activity in (EVERYDAY if sends else CHECKS)
            optional = fits and share >= 0.25 and seldom_elsewhere and counts[key] > 1
            return share >= USUAL or optional

        members = sorted(filter(belongs, counts), key=lambda key: (key not in seed, -counts[key], key))
        return members[:_MOST_STEPS] if set(seed) <= set(members) else []

    def _alike(self, among: Collection[int]) -> list[list[int]]:
        """The recurring groups of like requests among these runs."""
        asked = [place for place in sorted(among) if self._runs[place].request][-_MOST_REQUESTS:]
        numbers = [self._runs[place].request_number for place in asked]
        known = self._vectors(numbers)
        groups = requests.clusters(
            [self._runs[place].request for place in asked],
            {at: known[number] for at, number in enumerate(numbers) if number in known},
            self._settings.skill_request_cosine,
        )
        return list(filter(self._recurs, ([asked[at] for at in group] for group in groups)))

    def _recurs(self, among: Collection[int]) -> bool:
        return (
            len(among) >= self._settings.skill_min_occurrences
            and conversations(self._runs[place] for place in among) >= self._settings.skill_min_conversations
        )


def _worth(step: Step) -> float:
    """How much a step teaches an agent that does not know the project."""
    if step.role == "chore" or step.activity in EVERYDAY:
        return 0.34
    if step.role == "query" and not {"web", "url"}.isdisjoint(step.key.split("_")):
        return 0.2  # looking around, further afield
    return 1 if step.role == "work" else 0.5


def _in_order(steps: Sequence[Step], runs: Sequence[Run]) -> list[Step]:
    """By which step mostly came first. Checks whose order varied go from the quickest to the slowest."""
    before: Counter[tuple[str, str]] = Counter()
    keys = {step.key for step in steps}
    for run in runs[-_MOST_REQUESTS:]:
        taken = dict.fromkeys(use.step.key for use in run.done if use.step.key in keys)
        before.update(combinations(taken, 2))

    def precedes(step: Step, other: Step) -> bool:
        ahead, behind = before[step.key, other.key], before[other.key, step.key]
        if (
            ahead
            and behind
            and step.activity != other.activity
            and {step.activity, other.activity} <= {*CHECKS}
        ):
            return CHECKS.index(step.activity) < CHECKS.index(other.activity)
        return ahead > behind

    return sorted(steps, key=lambda step: (sum(precedes(other, step) for other in steps), step.key))
