"""Format 2: handed-in bots and their workers.

The classes in `services.contest` say what the columns mean.
"""

STATEMENTS: list[str] = [
    "ALTER TABLE games ADD COLUMN x_version INTEGER",
    "ALTER TABLE games ADD COLUMN o_version INTEGER",
    """CREATE TABLE files (
        id {serial}, tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        speaks TEXT, size BIGINT NOT NULL, received BIGINT NOT NULL DEFAULT 0,
        touched_at BIGINT NOT NULL, version INTEGER)""",
    "CREATE INDEX files_by_team ON files (player, tournament, id)",
    "CREATE INDEX files_by_tournament ON files (tournament)",
    "CREATE INDEX files_unfinished ON files (touched_at) WHERE version IS NULL",
    """CREATE TABLE file_parts (
        file BIGINT NOT NULL, start BIGINT NOT NULL, data {blob} NOT NULL,
        PRIMARY KEY (file, start))""",
    """CREATE TABLE versions (
        id {serial}, tournament BIGINT NOT NULL, player BIGINT NOT NULL, number INTEGER NOT NULL,
        made_at BIGINT NOT NULL, file BIGINT, file_name TEXT NOT NULL, size BIGINT NOT NULL,
        sha256 TEXT NOT NULL, state TEXT NOT NULL, language TEXT, speaks TEXT,
        attempts INTEGER NOT NULL DEFAULT 0, words TEXT NOT NULL DEFAULT '')""",
    "CREATE UNIQUE INDEX versions_by_team ON versions (tournament, player, number)",
    "CREATE INDEX versions_by_player ON versions (player)",
    "CREATE INDEX versions_to_build ON versions (id) WHERE state = 'waiting'",
    "CREATE TABLE worker_tokens (name TEXT PRIMARY KEY, token_hash {blob} NOT NULL UNIQUE)",
    """CREATE TABLE workers (
        id {serial}, secret TEXT NOT NULL UNIQUE, token TEXT NOT NULL, name TEXT NOT NULL,
        languages TEXT NOT NULL, problem TEXT, seen_at BIGINT NOT NULL,
        games BIGINT NOT NULL DEFAULT 0, lease TEXT UNIQUE, leased_at BIGINT NOT NULL DEFAULT 0,
        tournament BIGINT, build BIGINT, pairing BIGINT, slot INTEGER, first_version INTEGER,
        second_version INTEGER, game BIGINT)""",
    """CREATE TABLE bot_reports (
        tournament BIGINT NOT NULL, game BIGINT NOT NULL, player BIGINT NOT NULL,
        moves INTEGER NOT NULL, charged_ms BIGINT NOT NULL, slowest_ms BIGINT NOT NULL,
        cpu_ms BIGINT NOT NULL, memory_kb BIGINT NOT NULL, took_ms BIGINT NOT NULL,
        forfeited INTEGER NOT NULL, fault TEXT, forfeit TEXT, stderr TEXT,
        PRIMARY KEY (tournament, game, player))""",
    "CREATE INDEX bot_reports_by_team ON bot_reports (player, tournament, game)",
    """CREATE INDEX bot_reports_with_text ON bot_reports (player, tournament, forfeited, game)
        WHERE stderr IS NOT NULL""",
]
