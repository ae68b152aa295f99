"""The SQLite file: its journal, and the projections that queries read."""
