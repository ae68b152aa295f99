"""What people and agents do to memories: add, browse, vote, edit."""
