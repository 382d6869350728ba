"""Format 3: drafts and test games.

The classes in `services.contest` say what the columns mean.
"""

STATEMENTS: list[str] = [
    """CREATE TABLE drafts (
        id {serial}, tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        revision BIGINT NOT NULL, file_name TEXT NOT NULL, saved_at BIGINT NOT NULL,
        saved_by TEXT NOT NULL, data {blob} NOT NULL)""",
    "CREATE UNIQUE INDEX drafts_by_team ON drafts (player, tournament, name)",
    """CREATE TABLE test_games (
        id {serial}, tournament BIGINT NOT NULL, player BIGINT NOT NULL, asked_at BIGINT NOT NULL,
        asked_by TEXT NOT NULL, file BIGINT NOT NULL, file_name TEXT NOT NULL,
        sha256 TEXT NOT NULL, version INTEGER, against TEXT NOT NULL, side TEXT NOT NULL,
        opening {blob} NOT NULL, language TEXT, attempts INTEGER NOT NULL DEFAULT 0,
        ended INTEGER NOT NULL DEFAULT 0, problem TEXT, report {blob})""",
    "CREATE INDEX test_games_by_team ON test_games (player, tournament, id)",
    "CREATE INDEX test_games_to_play ON test_games (id) WHERE ended = 0",
    """CREATE TABLE test_turns (
        player BIGINT PRIMARY KEY, last_turn BIGINT NOT NULL DEFAULT 0,
        repaid_at BIGINT NOT NULL DEFAULT 0)""",
    "ALTER TABLE workers ADD COLUMN test_game BIGINT",
    "ALTER TABLE workers ADD COLUMN sandbox TEXT",
    "DELETE FROM reviews WHERE body IS NULL",  # whoever still waits for one asks again
    "ALTER TABLE reviews ADD COLUMN record {blob}",
    "ALTER TABLE bot_reports ADD COLUMN output {blob}",
    "ALTER TABLE bot_reports RENAME COLUMN forfeited TO loss",
    """UPDATE bot_reports SET loss = 2 WHERE loss = 0 AND EXISTS (
        SELECT 1 FROM games WHERE games.id = bot_reports.game
        AND result = CASE x_id WHEN bot_reports.player THEN 'o' ELSE 'x' END)""",
]
