"""Format 3: whether a hosted tournament's bots may import the house's engine."""

STATEMENTS = ["ALTER TABLE tournaments ADD COLUMN allow_engine INTEGER NOT NULL DEFAULT 0"]
