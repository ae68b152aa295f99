"""The Recall page: what an agent is told, and why."""
