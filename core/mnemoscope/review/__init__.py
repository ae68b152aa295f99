"""The queue of decisions that wait for a person, and what fills it."""
