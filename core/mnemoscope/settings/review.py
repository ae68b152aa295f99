from dataclasses import dataclass


@dataclass(frozen=True)
class ReviewSettings:
    pass
