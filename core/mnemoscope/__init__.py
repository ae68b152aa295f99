"""Mnemoscope: open, inspect and curate the memory of AI agents."""
