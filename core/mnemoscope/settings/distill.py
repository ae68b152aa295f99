from dataclasses import dataclass


@dataclass(frozen=True)
class DistillSettings:
    pass
