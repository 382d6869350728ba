"""Format 3: who may see what, erasing, and working ratings out again."""

STATEMENTS: list[str] = [
    # `published` is NULL until the host has chosen, or the event has had a roster.
    "ALTER TABLE tournaments ADD COLUMN published INTEGER",
    "ALTER TABLE tournaments ADD COLUMN code TEXT NOT NULL DEFAULT ''",
    "UPDATE tournaments SET published = 1 WHERE entry = 'roster'",
    "CREATE TABLE unlisted_players (player BIGINT PRIMARY KEY) {keyed}",
    # The hash of the code of the room in which a game, or the one that it follows, was made.
    "ALTER TABLE games ADD COLUMN room TEXT",
    "CREATE INDEX games_by_room ON games (room, id) WHERE room IS NOT NULL",
    # Who has been erased. A backup that lacks one of these rows has yet to follow.
    "CREATE TABLE erasures (kind TEXT, number BIGINT, PRIMARY KEY (kind, number))",
    # While ratings are being worked out again: the last game so far, and the ratings after it.
    "CREATE TABLE rerating (ended_at BIGINT NOT NULL, game BIGINT NOT NULL)",
    """CREATE TABLE rerated (
        player BIGINT NOT NULL, rules TEXT NOT NULL, rating DOUBLE PRECISION NOT NULL,
        deviation DOUBLE PRECISION NOT NULL, volatility DOUBLE PRECISION NOT NULL,
        played_at BIGINT NOT NULL, PRIMARY KEY (player, rules)) {keyed}""",
    "CREATE INDEX games_rated ON games (ended_at, id) WHERE rated = 1 AND result != 'void'",
]
