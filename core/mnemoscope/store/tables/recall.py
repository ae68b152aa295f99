"""What recall keeps on this device."""

SCHEMA = """
CREATE TABLE served (number INTEGER PRIMARY KEY, count INTEGER NOT NULL, last REAL NOT NULL);
"""
