"""Markdown as agents keep memory in it: front matter, and passages that each hold one fact."""
