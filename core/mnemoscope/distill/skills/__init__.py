"""Skills: from the routines in an agent's episodes to an approved SKILL.md.

`events` keeps what each episode did, `routines` finds what recurs, `draft` words it, `proposing` puts it in
the review queue, and `review` writes what is approved.
"""
