"""Widgets that several pages use. All of them show stored text as text, never as markup."""
