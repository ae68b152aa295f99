"""The window's way to the core. The GUI thread runs no SQL and no model: these threads and processes do."""
