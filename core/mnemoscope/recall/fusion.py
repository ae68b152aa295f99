"""Fusing keywords, vectors and the place of a turn in its conversation into one relevance."""

from dataclasses import dataclass

import numpy as np

from mnemoscope.recall.arrays import Floats, Mask, Numbers, Scores, distinct
from mnemoscope.recall.catalog import Filter
from mnemoscope.recall.indexes import Indexes
from mnemoscope.recall.lexical import content_terms
from mnemoscope.recall.results import Plan, Request
from mnemoscope.store import Store


@dataclass(frozen=True)
class Found:
    """Candidates, the most relevant first."""

    numbers: Numbers
    relevance: Scores
    cosines: Floats
    passes: Mask


def find(store: Store, indexes: Indexes, request: Request, plan: Plan, vector: Floats | None) -> Found:
    query, count, threshold, strong = (
        request.query,
        min(100_000, 24 + plan.limit),
        plan.threshold,
        store.settings.recall.strong_match,
    )
    allowed = indexes.catalog.passing(store, Filter(request.scope, plan.tiers, request.since, request.until))
    matches = indexes.keywords.match(store, content_terms(query), allowed)
    numbers = matches.top(count)
    cosines = np.full(len(numbers), np.nan, np.float32)
    if vector is not None:
        numbers = distinct(numbers, indexes.vectors.nearest(store, vector, count, allowed))
        cosines = indexes.vectors.cosines(store, vector, numbers)
    relevance = np.clip((matches.scores(numbers) + np.nan_to_num(cosines)) / 2.0, 0, 1).astype(np.float64)
    passes = np.isnan(cosines) | ((cosines + 1) / 2 >= threshold) | (matches.coverage(numbers) >= strong)
    order = np.argsort(-relevance, kind="stable")
    return Found(numbers[order], relevance[order], cosines[order], passes[order])
