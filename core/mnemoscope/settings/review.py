from dataclasses import dataclass

from mnemoscope.settings.declare import setting


@dataclass(frozen=True)
class ReviewSettings:
    contradictions: bool = setting(True, "Ask about facts that disagree")
    duplicates: bool = setting(True, "Ask about facts that say the same")
    junk: bool = setting(True, "Ask about fragments and passing states")
    stated_rules: bool = setting(True, "Offer the rules that you stated in conversations as facts")
    items_per_question: int = setting(
        5, "Open items at most about one thing with many values", low=1, high=10
    )
    judged_per_run: int = setting(40, "Facts that the language model, if set, checks in one run", high=10_000)
