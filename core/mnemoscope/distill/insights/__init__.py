"""Links between the domains of a scope, found by counting days. docs/review.md has the method."""
