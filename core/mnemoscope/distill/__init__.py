"""Skills and insights drawn from many memories."""
