from dataclasses import dataclass

from mnemoscope.settings.declare import setting


@dataclass(frozen=True)
class DistillSettings:
    mine_after: int = setting(50, "New memories after which skills and insights are mined unasked", low=1)
    skill_min_occurrences: int = setting(3, "Times that a routine must recur to become a draft", low=2)
    skill_min_conversations: int = setting(2, "Conversations in which a routine must appear", low=1)
    skill_request_cosine: float = setting(0.85, "The cosine from which two requests are alike", high=1)
    skill_max_drafts: int = setting(15, "Skill drafts that may wait in one project")
    insight_window_days: int = setting(90, "Days in which links are looked for", low=14, high=730)
    insight_min_confidence: float = setting(0.7, "The confidence below which a link is discarded", high=1)
    insight_min_days: int = setting(4, "Days on which a link must have been seen", low=2, high=730)
    insight_max_items: int = setting(5, "Insights that may wait in one scope")
    llm_url: str = setting("", "An OpenAI-compatible endpoint, such as http://localhost:11434/v1")
    llm_model: str = setting("", "The model to ask there; without one, the first that it lists")
    llm_timeout: float = setting(60.0, "Seconds to wait for one answer", low=0.05, high=3600)
    llm_retries: int = setting(2, "Further tries when the endpoint is busy or down", high=5)
