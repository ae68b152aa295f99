from dataclasses import dataclass

from mnemoscope.settings.declare import setting


@dataclass(frozen=True)
class SyncSettings:
    every_minutes: float = setting(5.0, "Minutes between syncs of a peer on the timer", low=0.1, high=10_080)
