"""Format 3: what a teacher grades by.

The classes in `services.contest` say what the columns mean.
"""

STATEMENTS: list[str] = [
    "ALTER TABLE versions ADD COLUMN handed_in_by TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE versions ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE versions ADD COLUMN switches INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE versions ADD COLUMN tools TEXT",
    "ALTER TABLE versions ADD COLUMN fingerprints TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE tournaments ADD COLUMN default_games INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE tournaments ADD COLUMN replaces BIGINT",
    # Each kind of worker's sandbox, as JSON, in which a tournament's games have been played.
    """CREATE TABLE sandboxes (
        tournament BIGINT NOT NULL, first_at BIGINT NOT NULL, sandbox TEXT NOT NULL)""",
    "CREATE INDEX sandboxes_by_tournament ON sandboxes (tournament)",
    """UPDATE versions SET chosen = 1 WHERE number = (SELECT version FROM entrants
        WHERE entrants.tournament = versions.tournament AND entrants.player = versions.player)""",
    """CREATE TABLE extensions (
        tournament BIGINT NOT NULL, player BIGINT NOT NULL, until_at BIGINT NOT NULL,
        PRIMARY KEY (tournament, player))""",
    """CREATE TABLE notices (
        tournament BIGINT PRIMARY KEY, posted_at BIGINT NOT NULL, text TEXT NOT NULL)""",
]
