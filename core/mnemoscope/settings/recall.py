from dataclasses import dataclass

from mnemoscope.settings.declare import setting
from mnemoscope.values import Tier

THRESHOLD_BOUNDS = (0.45, 0.95)
EXPANSION_BOUNDS = (1.0, 4.0)


@dataclass(frozen=True)
class RecallSettings:
    embedder: str = setting(
        "minilm", "What turns text into vectors", choices=("minilm", "folder", "endpoint", "none")
    )
    embedder_folder: str = setting("", "A folder with tokenizer.json and model.onnx")
    embedder_url: str = setting("", "An OpenAI-compatible address, such as http://localhost:11434/v1")
    embedder_model: str = setting("", "The model to ask that address for")
    threshold: float = setting(
        0.6,
        "The least (cosine + 1) / 2 of a hit, before tuning",
        low=THRESHOLD_BOUNDS[0],
        high=THRESHOLD_BOUNDS[1],
    )
    expansion: float = setting(
        3.0, "Multiplies the number of hits, before tuning", low=EXPANSION_BOUNDS[0], high=EXPANSION_BOUNDS[1]
    )
    specific_hits: int = setting(2, "Hits for a specific query, times the expansion", low=1, high=100)
    meta_hits: int = setting(4, "Hits for a broad query, times the expansion", low=1, high=100)
    specific_margin: float = setting(0.025, "How much higher a specific query's threshold is", high=0.5)
    strong_match: float = setting(
        0.6, "The share of a query's keywords, by rarity, that passes any threshold", low=0.01, high=1
    )
    tier_order: str = setting(
        "episodic-first",
        "Which tier is kept when tokens are scarce",
        choices=("episodic-first", "cheapest-first"),
    )
    one_tier_below: float = setting(0.2, "With less of the budget left, one tier is served", high=1)
    two_tiers_below: float = setting(0.5, "With less of the budget left, two tiers are served", high=1)
    cost_episodic: float = setting(1.0, "Token cost factor of an episode", low=0.01, high=100)
    cost_procedural: float = setting(0.6, "Token cost factor of a skill", low=0.01, high=100)
    cost_declarative: float = setting(0.3, "Token cost factor of a fact", low=0.01, high=100)
    feedback_weight: float = setting(0.5, "How far votes can move a hit's score", high=1)
    tuning: bool = setting(True, "Move the threshold and the expansion by agents' usage reports")
    target_usage: float = setting(0.5, "The share of served hits that should be used", low=0.05, high=0.95)
    dead_band: float = setting(0.05, "Usage this near the target moves nothing", high=1)
    minimum_sample: int = setting(30, "Reported hits in a day, below which tuning waits", low=1)
    recalls_kept: int = setting(5000, "How many past recalls are on record", low=10, high=1_000_000)

    def cost(self, tier: Tier) -> float:
        factor: float = getattr(self, f"cost_{tier}")
        return factor
