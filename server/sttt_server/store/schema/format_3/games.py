"""Format 3: games."""

STATEMENTS: list[str] = []
