"""How far a memory is trusted, and why."""
