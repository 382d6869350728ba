"""Format 3: who may see what."""

STATEMENTS: list[str] = [
    # The players who were erased. A backup that lacks one of these rows has yet to follow.
    "CREATE TABLE erasures (player BIGINT NOT NULL)",
]
