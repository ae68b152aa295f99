"""Every number that a user may change, with its default. A store keeps only what differs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mnemoscope.errors import InvalidInputError
from mnemoscope.settings.agents import AgentSettings
from mnemoscope.settings.confidence import ConfidenceSettings
from mnemoscope.settings.distill import DistillSettings
from mnemoscope.settings.recall import RecallSettings
from mnemoscope.settings.review import ReviewSettings
from mnemoscope.settings.safety import SafetySettings
from mnemoscope.settings.sync import SyncSettings

Value = str | float | int | bool

_SWITCHES = {"true": True, "on": True, "yes": True, "1": True} | dict.fromkeys(
    ("false", "off", "no", "0"), False
)


@dataclass(frozen=True)
class Settings:
    confidence: ConfidenceSettings = field(default_factory=ConfidenceSettings)
    recall: RecallSettings = field(default_factory=RecallSettings)
    review: ReviewSettings = field(default_factory=ReviewSettings)
    distill: DistillSettings = field(default_factory=DistillSettings)
    sync: SyncSettings = field(default_factory=SyncSettings)
    agents: AgentSettings = field(default_factory=AgentSettings)
    safety: SafetySettings = field(default_factory=SafetySettings)

    def flat(self) -> dict[str, Value]:
        """Each setting by its dotted name, such as `confidence.half_life_episodic`."""
        return {
            f"{section.name}.{name}": value
            for section in fields(self)
            for name, value in vars(getattr(self, section.name)).items()
        }

    def rules(self, name: str) -> Mapping[str, Any]:
        """What `setting` declared about one setting."""
        if name not in self.flat():
            raise InvalidInputError(f"There is no setting {name!r}. `mnemoscope settings` lists them.")
        section, key = name.split(".")
        return next(each.metadata for each in fields(getattr(self, section)) if each.name == key)

    def changed(self, changes: Mapping[str, Value]) -> "Settings":
        """A copy with the named settings replaced. Text is converted to each setting's type."""
        sections: dict[str, dict[str, Value]] = {}
        for name, value in changes.items():
            rules = self.rules(name)
            section, key = name.split(".")
            sections.setdefault(section, {})[key] = _checked(name, value, rules)
        return replace(self, **{name: replace(getattr(self, name), **new) for name, new in sections.items()})


def _checked(name: str, value: Value, rules: Mapping[str, Any]) -> Value:
    wanted = rules["type"]
    if wanted is bool:
        if str(value).lower() not in _SWITCHES:
            raise InvalidInputError(f"{name} must be on or off, not {value!r}.")
        return _SWITCHES[str(value).lower()]
    if wanted is str:
        if rules["choices"] and value not in rules["choices"]:
            raise InvalidInputError(f"{name} must be one of {', '.join(rules['choices'])}, not {value!r}.")
        return str(value)
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not rules["low"] <= number <= rules["high"] or (wanted is int and not number.is_integer()):
        noun = "a whole number" if wanted is int else "a number"
        raise InvalidInputError(
            f"{name} must be {noun} from {rules['low']:g} to {rules['high']:g}, not {value!r}."
        )
    return int(number) if wanted is int else number
