from dataclasses import dataclass


@dataclass(frozen=True)
class RecallSettings:
    pass
