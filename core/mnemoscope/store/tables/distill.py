"""What the miners keep on this device."""

SCHEMA = ""
