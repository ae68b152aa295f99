"""The review queue: a list on the left, and the decision on the right."""
