"""Format 2: leagues, stages, openings, hosted events and public corrections.

The classes in `domain.tournament.model` say what the columns mean.
"""

_COLUMNS = {
    "tournaments": [
        "group_count INTEGER NOT NULL DEFAULT 0",
        "third_place INTEGER NOT NULL DEFAULT 0",
        "openings INTEGER NOT NULL DEFAULT 0",
        "hosted INTEGER NOT NULL DEFAULT 0",
        "deadline_at BIGINT",
        "entered INTEGER NOT NULL DEFAULT 0",
        "corrections INTEGER NOT NULL DEFAULT 0",
        "amended BIGINT NOT NULL DEFAULT 0",
        "fitted_at BIGINT NOT NULL DEFAULT 0",
        "fitted_games BIGINT NOT NULL DEFAULT 0",
        "places_due INTEGER NOT NULL DEFAULT 0",
    ],
    "entrants": [
        "version INTEGER NOT NULL DEFAULT 0",
        "version_label TEXT NOT NULL DEFAULT ''",
        "building INTEGER NOT NULL DEFAULT 0",
        "house TEXT NOT NULL DEFAULT ''",
        "corrected INTEGER NOT NULL DEFAULT 0",
        "departures INTEGER NOT NULL DEFAULT 0",
        "last_pairing BIGINT NOT NULL DEFAULT 0",
        "version_games INTEGER NOT NULL DEFAULT 0",
        "fit_rating INTEGER",
        "fit_error INTEGER",
    ],
    "pairings": [
        "first_version INTEGER NOT NULL DEFAULT 0",
        "second_version INTEGER NOT NULL DEFAULT 0",
    ],
    "games": ["corrected TEXT", "correction TEXT"],
}

STATEMENTS: list[str] = [
    *(f"ALTER TABLE {table} ADD COLUMN {new}" for table in _COLUMNS for new in _COLUMNS[table]),
    """UPDATE tournaments SET
        entered = (SELECT count(*) FROM entrants WHERE tournament = tournaments.id),
        corrections = (SELECT count(*) FROM tournament_log
            WHERE tournament = tournaments.id AND action = 'correct')""",
    """UPDATE entrants SET corrected = 1 WHERE (tournament, seed) IN (
        SELECT tournament, first_seed FROM pairings WHERE games LIKE '%"corrected"%' UNION
        SELECT tournament, second_seed FROM pairings WHERE games LIKE '%"corrected"%')""",
    """UPDATE entrants SET last_pairing = coalesce((SELECT max(id) FROM pairings
        WHERE tournament = entrants.tournament AND entrants.seed IN (first_seed, second_seed)), 0)
        WHERE tournament IN (SELECT id FROM tournaments WHERE ended = 0 AND format = 'knockout')""",
    "CREATE INDEX tournaments_to_place ON tournaments (id) WHERE places_due = 1",
    "CREATE INDEX entrants_by_seed ON entrants (tournament, seed)",
    "CREATE INDEX entrants_by_name ON entrants (tournament, lower(name))",
    "CREATE INDEX corrections_in_order ON tournament_log (tournament, id) WHERE action = 'correct'",
    """CREATE TABLE tournament_openings (
        tournament BIGINT NOT NULL, number INTEGER NOT NULL, moves {blob} NOT NULL,
        PRIMARY KEY (tournament, number)) {keyed}""",
    """CREATE TABLE stages (
        stage BIGINT NOT NULL, source BIGINT NOT NULL, PRIMARY KEY (stage, source)) {keyed}""",
    "CREATE INDEX stages_by_source ON stages (source)",
    # How often two versions' pairing ended with these marks: all that a league's fit needs.
    """CREATE TABLE league_scores (
        id {serial}, tournament BIGINT NOT NULL, first_seed INTEGER NOT NULL,
        second_seed INTEGER NOT NULL, first_version INTEGER NOT NULL,
        second_version INTEGER NOT NULL, marks TEXT NOT NULL, times BIGINT NOT NULL)""",
    """CREATE UNIQUE INDEX league_scores_by_pair ON league_scores
        (tournament, first_seed, second_seed, first_version, second_version, marks)""",
    "CREATE INDEX league_scores_in_order ON league_scores (tournament, id)",
    """CREATE TABLE league_history (
        tournament BIGINT NOT NULL, seed INTEGER NOT NULL, fitted_at BIGINT NOT NULL,
        version INTEGER NOT NULL, rating INTEGER NOT NULL, error INTEGER NOT NULL,
        PRIMARY KEY (tournament, seed, fitted_at)) {keyed}""",
]
