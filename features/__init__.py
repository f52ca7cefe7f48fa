"""Feature sets and lexicons, per language."""
