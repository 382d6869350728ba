"""Format 3: a game's final clocks, the games that a take-back joins, and a review's progress."""

STATEMENTS = [
    "ALTER TABLE games ADD COLUMN last_wait_ms BIGINT",
    "ALTER TABLE games ADD COLUMN continues BIGINT",
    "ALTER TABLE games ADD COLUMN continued_in BIGINT",
    "ALTER TABLE reviews ADD COLUMN analysed INTEGER",
]
