"""Reading short English statements with word lists and rules, so that no model is needed."""
