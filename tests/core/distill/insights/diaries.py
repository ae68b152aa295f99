"""Ninety days of invented memories."""

import random
from dataclasses import replace

from mnemoscope.times import DAY
from mnemoscope.values import Statement
from tests.support import START

BAD_NIGHTS = ["Slept badly last night", "Terrible sleep, woke up at 3", "Did not sleep well", "Barely slept"]
GOOD_NIGHTS = ["Slept well last night", "Great sleep", "Slept soundly"]
TAKEAWAYS = ["Ordered takeaway", "Takeaway pizza for dinner", "Got a takeaway curry today"]
HOME_MEALS = ["Cooked dinner at home", "Cooked pasta", "Cooked a stew for dinner"]
PASTIMES = {
    "sport": ["Ran along the river", "Swam forty lengths", "Lifted weights at the gym"],
    "work": ["Reviewed the budget", "Long planning meeting", "Fixed the billing report"],
    "reading": ["Read a chapter of the novel", "Finished a magazine"],
    "family": ["Phoned my sister", "Visited the grandparents"],
    "garden": ["Watered the tomatoes", "Weeded the beds"],
}


def on_day(day, text, tag="", **fields):
    """Day 89 is the day on which the tests' clock starts."""
    fields = {"kind": "message", "tags": (tag,) if tag else ()} | fields
    return Statement(text, at=START - (89 - day) * DAY, **fields)


def pastimes(chance, share=0.4):
    return [
        on_day(day, chance.choice(texts), tag)
        for day in range(90)
        for tag, texts in PASTIMES.items()
        if chance.random() < share
    ]


def diary(seed=0, *, daily=True, tagged=True, lag=0, bad_nights=22, after_bad=0.85, otherwise=0.08, **fields):
    """Takeaways follow bad nights. With `daily`, both are noted every day and only the words differ."""
    chance = random.Random(seed)
    bad = set(chance.sample(range(90), bad_nights))
    entries = []
    for day in range(90):
        takeaway = chance.random() < (after_bad if day - lag in bad else otherwise)
        if daily or day in bad:
            entries.append(
                on_day(day, chance.choice(BAD_NIGHTS if day in bad else GOOD_NIGHTS), "sleep", **fields)
            )
        if daily or takeaway:
            entries.append(
                on_day(day, chance.choice(TAKEAWAYS if takeaway else HOME_MEALS), "food", **fields)
            )
    entries += pastimes(chance)
    return entries if tagged else [replace(each, tags=()) for each in entries]


def shuffled(entries, seed):
    """The same memories, with the days of each tag dealt anew."""
    chance = random.Random(seed)
    deals = {tags: chance.sample(range(90), 90) for tags in sorted({each.tags for each in entries})}
    return [
        replace(each, at=START - deals[each.tags][round((START - each.at) / DAY)] * DAY) for each in entries
    ]
