"""What the review detectors keep on this device."""

SCHEMA = ""
