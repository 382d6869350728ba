"""Format 3: tournaments."""

STATEMENTS: list[str] = []
