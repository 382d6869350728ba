"""Format 3: drafts and test games."""

STATEMENTS: list[str] = []
