"""The table of memories, with its search and its inspector."""
