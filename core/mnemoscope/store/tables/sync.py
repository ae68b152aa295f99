"""What sync keeps on this device."""

SCHEMA = ""
