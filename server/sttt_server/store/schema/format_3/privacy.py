"""Format 3: who may see what."""

STATEMENTS: list[str] = []
