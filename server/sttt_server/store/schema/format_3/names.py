"""Format 3: names, and signing in again."""

STATEMENTS: list[str] = []
