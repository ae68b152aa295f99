from dataclasses import dataclass


@dataclass(frozen=True)
class SyncSettings:
    pass
