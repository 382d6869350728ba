"""Format 3: names, and signing in again."""

STATEMENTS: list[str] = [
    # `label` is what people see. `look` is the same for names that look alike; SQL cannot work it
    # out, so `labels.fill_in_looks` does that when the server starts.
    "ALTER TABLE display_names ADD COLUMN label TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE display_names ADD COLUMN look TEXT NOT NULL DEFAULT ''",
    "UPDATE display_names SET label = shown",
    "CREATE INDEX display_names_by_look ON display_names (look)",
    """CREATE INDEX players_by_look ON players (
        replace(lower(replace(replace(replace(name, 'I', 'l'), '1', 'l'), '0', 'o')), 'rn', 'm'))
        WHERE named = 1""",
    "CREATE INDEX players_renamed ON players (id) WHERE former_names != ''",
]
