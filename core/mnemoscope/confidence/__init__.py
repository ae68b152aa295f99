"""How far a memory is trusted, why, and how that changes with time."""
