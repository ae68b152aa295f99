"""What people and agents do to memories: state them, vote on them, change them."""
