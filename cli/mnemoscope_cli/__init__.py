"""The commands and the servers."""
