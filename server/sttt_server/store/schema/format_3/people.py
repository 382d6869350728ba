"""Format 3: people, and the members of teams."""

STATEMENTS: list[str] = []
