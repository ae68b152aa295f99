"""What importing keeps on this device."""

SCHEMA = ""
