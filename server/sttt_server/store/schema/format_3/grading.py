"""Format 3: what a teacher grades by."""

STATEMENTS: list[str] = []
