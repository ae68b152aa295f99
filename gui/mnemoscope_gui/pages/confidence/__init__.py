"""Confidence across the whole store: plots, a time slider and a what-if panel."""
