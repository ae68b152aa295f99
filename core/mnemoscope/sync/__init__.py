"""Exchanging changes with other devices and with .lino peers."""
