"""Format 3: what a teacher grades by.

The classes in `services.contest` say what the columns mean.
"""

STATEMENTS: list[str] = [
    "ALTER TABLE versions ADD COLUMN handed_in_by TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE versions ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE versions ADD COLUMN switches INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE versions ADD COLUMN tools TEXT",
    """UPDATE versions SET chosen = 1 WHERE number = (SELECT version FROM entrants
        WHERE entrants.tournament = versions.tournament AND entrants.player = versions.player)""",
    """CREATE TABLE extensions (
        tournament BIGINT NOT NULL, player BIGINT NOT NULL, until_at BIGINT NOT NULL,
        PRIMARY KEY (tournament, player))""",
    """CREATE TABLE notices (
        tournament BIGINT PRIMARY KEY, posted_at BIGINT NOT NULL, text TEXT NOT NULL)""",
]
