"""Memory kept in outside files: reading it in and writing it out."""
