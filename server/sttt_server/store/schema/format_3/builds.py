"""Format 3: builds."""

STATEMENTS: list[str] = []
