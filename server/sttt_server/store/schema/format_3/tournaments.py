"""Format 3: tournaments that follow from their facts, and a record whose actions can be undone.

The classes in `domain.tournament.model` and `actions` say what the columns mean.
"""

_NEW = {
    "tournaments": [
        "planned_rounds INTEGER",
        "stage_top INTEGER",
        "stage_size INTEGER",
        "seeds_fixed INTEGER NOT NULL DEFAULT 0",
        "overtime INTEGER NOT NULL DEFAULT 0",
        "for_people INTEGER NOT NULL DEFAULT 0",
        "checked BIGINT NOT NULL DEFAULT 0",
    ],
    "entrants": [
        "out_by BIGINT NOT NULL DEFAULT 0",
        "qualified INTEGER NOT NULL DEFAULT 0",
        "share DOUBLE PRECISION",
    ],
    "pairings": ["clock TEXT NOT NULL DEFAULT ''", "spare TEXT NOT NULL DEFAULT '[]'"],
    "tournament_log": [
        "player BIGINT",
        "other BIGINT",
        "detail TEXT NOT NULL DEFAULT ''",
        "replaced TEXT",
        "undone INTEGER NOT NULL DEFAULT 0",
    ],
}
_DERIVED = {
    "tournaments": ["boards", "corrections", "places_due"],
    "entrants": ["corrected", "last_pairing"],
    "pairings": ["marks"],
}
_OWN = "FROM entrants WHERE entrants.tournament = tournament_log.tournament"
_NAME_OF = f"(SELECT name {_OWN} AND entrants.player = tournament_log.{{}})".format

STATEMENTS: list[str] = [
    *(f"ALTER TABLE {table} ADD COLUMN {new}" for table in _NEW for new in _NEW[table]),
    """UPDATE tournaments SET planned_rounds = rounds, overtime = 1 - ended,
        rounds = CASE WHEN format = 'swiss' THEN rounds END, checked = amended - places_due""",
    "UPDATE entrants SET share = 0 WHERE points > 0 OR status = 'active'",
    "UPDATE pairings SET clock = (SELECT clock FROM tournaments WHERE id = pairings.tournament)",
    # The record named its entrants in text. A correction's subject was "X - O".
    f"""UPDATE tournament_log SET player = (SELECT max(player) {_OWN} AND name = subject)
        WHERE action NOT IN ('add_helper', 'remove_helper')""",
    f"""UPDATE tournament_log SET
        player = (SELECT max(player) {_OWN}
            AND substr(subject, 1, length(name) + 3) = name || ' - '),
        other = (SELECT max(player) {_OWN}
            AND substr(subject, length(subject) - length(name) - 2) = ' - ' || name)
        WHERE action IN ('correct', 'void_game')""",
    """UPDATE tournament_log SET detail = note, note = ''
        WHERE action IN ('no_show', 'void_game')""",
    """UPDATE tournament_log SET detail = substr(note, 1, {position}(note || '; ', '; ') - 1),
        note = substr(note, {position}(note || '; ', '; ') + 2) WHERE action = 'correct'""",
    f"""UPDATE tournament_log SET subject = '', detail = replace(replace(detail,
        ' ' || {_NAME_OF("player")} || ' won', ' <x> won'),
        ' ' || {_NAME_OF("other")} || ' won', ' <o> won')
        WHERE player IS NOT NULL AND other IS NOT NULL""",
    "DROP INDEX tournaments_to_place",
    *(f"ALTER TABLE {table} DROP COLUMN {old}" for table in _DERIVED for old in _DERIVED[table]),
    "CREATE INDEX tournaments_to_check ON tournaments (id) WHERE amended != checked",
    "DROP INDEX pairings_by_board",
    """CREATE UNIQUE INDEX pairings_by_board ON pairings (tournament, round, board)
        WHERE state != 'aside'""",
    "DROP INDEX entrants_by_pairing",
    "CREATE INDEX entrants_by_wait ON entrants (pairing, tournament, idle_since, seed)",
    "CREATE INDEX entrants_by_games ON entrants (pairing, tournament, version_games, seed)",
    "CREATE INDEX tournament_log_by_player ON tournament_log (player) WHERE player IS NOT NULL",
]
