"""Finding the memories that answer a query."""
