"""Agents: connecting one to the store, and what it may do there."""
