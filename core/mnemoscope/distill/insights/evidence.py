"""What an insight item carries as its payload."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from mnemoscope.store.bodies import number_in, text_in, texts_in


@dataclass(frozen=True)
class Sighting:
    day: str
    memory: str
    text: str


@dataclass(frozen=True)
class Side:
    label: str
    domains: list[str]
    sightings: list[Sighting]
    """One for each day that had it."""

    def resembles(self, other: "Side") -> bool:
        if {*self.domains} & {*other.domains}:
            return True
        own, others = ({seen.memory for seen in side.sightings} for side in (self, other))
        return 2 * len(own & others) > min(len(own), len(others))


@dataclass(frozen=True)
class Evidence:
    identity: str
    found_by: str
    confidence: float
    start: str
    end: str
    lag: int
    """Days from the first side to the second."""
    shared: list[str]
    """The days of the first side on which the link held."""
    sides: list[Side]

    @classmethod
    def of(cls, payload: Mapping[str, Any]) -> "Evidence | None":
        """None if the payload, which may come from another device, was purged or is malformed."""
        body = dict(payload)
        sides = [
            Side(
                text_in(side, "label"),
                texts_in(side, "domains"),
                [
                    Sighting(seen["day"], text_in(seen, "memory"), text_in(seen, "text"))
                    for seen in _objects_in(side, "sightings")
                    if _is_day(text_in(seen, "day"))
                ],
            )
            for side in _objects_in(body, "sides")
        ]
        start, end = text_in(body, "start"), text_in(body, "end")
        shared = [day for day in texts_in(body, "shared") if _is_day(day)]
        if len(sides) != 2 or not (shared and _is_day(start) and _is_day(end) and start <= end):
            return None
        identity, found_by = text_in(body, "identity"), text_in(body, "found_by")
        belief = min(1.0, max(0.0, number_in(body, "confidence")))
        return cls(identity, found_by, belief, start, end, int(number_in(body, "lag") > 0), shared, sides)

    def is_same_link(self, other: "Evidence") -> bool:
        return any(
            all(own.resembles(side) for own, side in zip(self.sides, order, strict=True))
            for order in (other.sides, other.sides[::-1])
        )


def _objects_in(body: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    values = body.get(key)
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def _is_day(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text and "1000" < text < "9001"
    except ValueError:
        return False
