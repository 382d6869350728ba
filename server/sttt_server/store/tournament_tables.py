"""The tournaments' part of schema version 1. See `schema` for the placeholders.

The classes in `services.tournaments.rows` say what the columns mean.
"""

TOURNAMENT_TABLES: list[str] = [
    """CREATE TABLE tournaments (
        id {serial}, name TEXT NOT NULL, title TEXT NOT NULL, format TEXT NOT NULL,
        rules TEXT NOT NULL, clock TEXT NOT NULL, games_per_pairing INTEGER NOT NULL,
        duration_ms BIGINT NOT NULL, round_break_ms BIGINT NOT NULL, no_show_ms BIGINT NOT NULL,
        entry TEXT NOT NULL, rated INTEGER NOT NULL, rounds INTEGER, starts_at BIGINT,
        status TEXT NOT NULL DEFAULT 'open', ended INTEGER NOT NULL DEFAULT 0,
        round INTEGER NOT NULL DEFAULT 0, seated INTEGER NOT NULL DEFAULT 0,
        boards INTEGER NOT NULL DEFAULT 0, games_done BIGINT NOT NULL DEFAULT 0,
        games_total BIGINT, started_at BIGINT NOT NULL DEFAULT 0, ends_at BIGINT,
        running_at BIGINT NOT NULL DEFAULT 0, revision BIGINT NOT NULL DEFAULT 0)""",
    "CREATE UNIQUE INDEX tournaments_by_name ON tournaments (lower(name))",
    "CREATE INDEX tournaments_by_age ON tournaments (ended, id)",
    # An entrant keeps its name, because a guest's row is deleted in time.
    """CREATE TABLE entrants (
        tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        seed INTEGER NOT NULL, status TEXT NOT NULL DEFAULT 'active',
        max_games INTEGER NOT NULL DEFAULT 0, pairing BIGINT NOT NULL DEFAULT 0,
        points DOUBLE PRECISION NOT NULL DEFAULT 0, place INTEGER NOT NULL DEFAULT 0,
        idle_since BIGINT NOT NULL DEFAULT 0, last_opponent INTEGER,
        balance INTEGER NOT NULL DEFAULT 0, told_at BIGINT,
        PRIMARY KEY (tournament, player)) {keyed}""",
    "CREATE INDEX entrants_by_player ON entrants (player)",
    "CREATE INDEX entrants_by_pairing ON entrants (pairing, tournament)",
    "CREATE INDEX entrants_to_tell ON entrants (told_at) WHERE told_at IS NOT NULL",
    """CREATE TABLE pairings (
        id {serial}, tournament BIGINT NOT NULL, round INTEGER NOT NULL, board INTEGER NOT NULL,
        first_seed INTEGER NOT NULL, second_seed INTEGER, marks TEXT NOT NULL, games TEXT NOT NULL,
        state TEXT NOT NULL, winner INTEGER, first_away_at BIGINT, second_away_at BIGINT)""",
    "CREATE UNIQUE INDEX pairings_by_board ON pairings (tournament, round, board)",
    "CREATE INDEX pairings_in_order ON pairings (tournament, id)",
    "CREATE INDEX pairings_by_state ON pairings (state, tournament)",
    """CREATE TABLE tournament_log (
        id {serial}, tournament BIGINT NOT NULL, done_at BIGINT NOT NULL,
        action TEXT NOT NULL, subject TEXT NOT NULL, note TEXT NOT NULL)""",
    "CREATE INDEX tournament_log_in_order ON tournament_log (tournament, id)",
]
