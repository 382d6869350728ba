"""Format 3: a game's final clocks, the games that a take-back joins, a review's progress, and
whether a person is at the screen.
"""

STATEMENTS = [
    "ALTER TABLE games ADD COLUMN last_wait_ms BIGINT",
    "ALTER TABLE games ADD COLUMN continues BIGINT",
    "ALTER TABLE games ADD COLUMN continued_in BIGINT",
    "ALTER TABLE reviews ADD COLUMN analysed INTEGER",
    "ALTER TABLE players ADD COLUMN looking INTEGER NOT NULL DEFAULT 1",
]
