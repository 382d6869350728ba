"""The only SQL that writes the tournaments' tables, and the reads that make values of their rows.

It also keeps what is stored only for speed in step with the facts: the counts of games and
entrants, who sits in which pairing, and a league's tallies.

Locks: a pairing belongs to the locks of its two players. New pairings and new entrants need the
tournament's lock. Anything else about a tournament is rare, and takes the global lock.
"""

import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Refusal, Result
from sttt_protocol.formats import FORMATS
from sttt_protocol.messages.submissions import WITHOUT_OPENINGS

from ...domain.tournament.actions import Action, Before
from ...domain.tournament.model import Entrant, Facts, Pairing, Slot, Tournament
from ...domain.tournament.scoring import Meeting, points, read_marks, result_of
from ...domain.tournament.standings import Line
from ...store.base import Database, Row, Transaction
from ..records import labels
from ..records.visibility import Condition


def _among(column: str, values: Collection[object]) -> str:
    return f"{column} IN ({', '.join('?' * len(values))})" if values else "1 = 0"


def _numbered(column: str, numbers: Iterable[int]) -> str:
    """For lists that may be too long to pass as parameters."""
    return f"{column} IN ({', '.join(f'{number:d}' for number in [0, *numbers])})"


def _changed(old: msgspec.Struct, new: msgspec.Struct, names: Iterable[str]) -> dict[str, object]:
    return {name: getattr(new, name) for name in names if getattr(new, name) != getattr(old, name)}


def _insert(table: str, columns: Collection[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


# Tournaments

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that could be misread from a wall
_FIELDS = Tournament.__struct_fields__
_SET_BY_VALUE = [one for one in _FIELDS if one not in ("id", "entered", "games_done", "revision")]
_TOURNAMENT = ", ".join(_FIELDS)
_OPEN = "state IN ('pending', 'waiting', 'queued', 'playing')"
_CONTINUOUS = [name for name, traits in FORMATS.items() if traits.continuous]
_OWN_TABLES = (
    *("entrants", "pairings", "tournament_log", "tournament_openings", "league_history"),
    *("league_scores", "members", "helpers", "versions", "drafts", "test_games", "extensions"),
    *("notices", "sandboxes"),
)
_CONNECTED = (
    "SELECT 1 FROM entrants JOIN players ON players.id = player "
    "WHERE tournament = tournaments.id AND session IS NOT NULL"
)
# A SELECT of the ids of the players whose names a tournament holds.
HELD_PLAYERS = (
    "SELECT player FROM entrants WHERE tournament IN (SELECT id FROM tournaments WHERE ended = 0)"
)


def _tournaments(db: Database, condition: str, *parameters: object) -> list[Tournament]:
    found = db.rows(f"SELECT {_TOURNAMENT} FROM tournaments WHERE {condition}", *parameters)
    return [_with_people(db, Tournament(*row)) for row in found]


def _with_people(db: Database, tournament: Tournament) -> Tournament:
    """`for_people` follows the field until the start. It is a read of its own, or every game's end,
    which writes to `players`, would cost a round trip to read the tournament again."""
    if tournament.status != "open" or tournament.hosted:
        return tournament
    entered = "entrants JOIN players ON players.id = player WHERE tournament = ?"
    person = db.row(f"SELECT 1 FROM {entered} AND human = 1 LIMIT 1", tournament.id)
    return tournament.but(for_people=int(bool(person)))


def find(db: Database, name: str) -> Tournament | None:
    return next(iter(_tournaments(db, "lower(name) = ?", name.lower())), None)


def named(db: Database, name: str) -> Tournament:
    if tournament := find(db, name):
        return tournament
    raise Refusal(ErrorCode.NOT_FOUND, f"there is no tournament named {name}")


def by_id(db: Database, number: int) -> Tournament | None:
    return next(iter(_tournaments(db, "id = ?", number)), None)


def numbered(db: Database, number: int) -> Tournament:
    """One that is known to exist."""
    return _tournaments(db, "id = ?", number)[0]


def newest(db: Database, seen: Condition, most: int) -> list[Tournament]:
    """Those that have not ended come first."""
    return _tournaments(db, f"{seen.sql} ORDER BY ended, id DESC LIMIT ?", *seen.parameters, most)


def hosted(db: Database) -> list[Tournament]:
    """Those that have not ended."""
    return _tournaments(db, "ended = 0 AND hosted = 1 ORDER BY id")


def entered_by(db: Database, player: int) -> list[Tournament]:
    """Those that have not ended."""
    entered = "ended = 0 AND id IN (SELECT tournament FROM entrants WHERE player = ?)"
    return _tournaments(db, entered, player)


def any_live(db: Database) -> bool:
    """Whether an event is being played, or has entrants at the door."""
    live = f"ended = 0 AND (status != 'open' OR EXISTS ({_CONNECTED}))"
    return bool(db.row(f"SELECT 1 FROM tournaments WHERE {live} LIMIT 1"))


def with_work_due(tx: Transaction) -> list[Tournament]:
    """Those in which the passing of time could change something: not those that wait for a date or
    for live games alone, nor those whose entrants are all connected to other nodes."""
    pairing = "EXISTS (SELECT 1 FROM pairings WHERE tournament = tournaments.id AND {})".format
    waits, mid_round = "state IN ('pending', 'waiting')", f"{_OPEN} AND round <= tournaments.round"
    return _tournaments(
        tx,
        "id IN (SELECT id FROM tournaments WHERE amended != checked UNION "
        "SELECT id FROM tournaments WHERE ended = 0 AND (status = 'open' AND starts_at <= ? "
        f"OR status = 'running' AND ({_among('format', _CONTINUOUS)} OR {pairing(waits)} "
        f"OR coalesce(starts_at, 0) <= ? AND NOT {pairing(mid_round)}) "
        f"AND (hosted = 1 OR EXISTS ({_CONNECTED} AND node = ?) OR NOT EXISTS ({_CONNECTED}))))",
        *(tx.now, *_CONTINUOUS, tx.now, tx.node),
    )


def _with_privacy(tournament: Tournament) -> Tournament:
    """A roster unlists it, unless the host has chosen. It stays so if entry is opened later."""
    if tournament.published is None and tournament.entry == "roster":
        tournament = tournament.but(published=0)
    if tournament.published == 0 and not tournament.code:
        return tournament.but(code="".join(secrets.choice(_CODE_LETTERS) for _ in range(10)))
    return tournament


def create(tx: Transaction, tournament: Tournament) -> Tournament:
    tournament = _with_privacy(tournament)
    values = (getattr(tournament, name) for name in _SET_BY_VALUE)
    return tournament.but(id=tx.insert(_insert("tournaments", _SET_BY_VALUE), *values))


def update(tx: Transaction, old: Tournament, new: Tournament) -> Tournament:
    """Writes only what differs, so `old` need not be fresh in anything else."""
    tx.lock_all()
    new = _with_privacy(new)
    changed = _changed(old, new, _SET_BY_VALUE)
    if "status" in changed:
        changed |= {"ended": new.ended, "for_people": new.for_people}
    assignments = "".join(f"{name} = ?, " for name in changed)
    sql = f"UPDATE tournaments SET {assignments}revision = revision + 1 WHERE id = ?"
    tx.execute(sql, *changed.values(), new.id)
    if "name" in changed:
        sql = (
            "UPDATE games SET tournament = ? WHERE lower(tournament) = ? AND tournament IS NOT NULL"
        )
        tx.execute(sql, new.name, old.name.lower())
    return new


def mark_amended(tx: Transaction, tournament: Tournament) -> None:
    tx.lock_all()
    sql = "UPDATE tournaments SET amended = amended + 1, revision = revision + 1 WHERE id = ?"
    tx.execute(sql, tournament.id)


def keep_time(tx: Transaction, tournament: Tournament) -> None:
    """Notes that an arena's time is running, to know after a crash how much was lost."""
    tx.execute_last(
        tournament.id,
        "UPDATE tournaments SET running_at = ? "
        "WHERE id = ? AND status = 'running' AND running_at BETWEEN ? AND ?",
        *(tx.now, tournament.id, tx.up_since, tx.now),
    )


def _count(tx: Transaction, tournament: Tournament, done: int = 0, total: int = 0) -> None:
    """Games end on all nodes at once, so they add to the counts and never set them."""
    tx.execute_last(
        tournament.id,
        "UPDATE tournaments SET games_done = games_done + ?, games_total = games_total + ?, "
        "revision = revision + 1 WHERE id = ?",
        *(done, total, tournament.id),
    )


def has_games(db: Database, tournament: Tournament) -> bool:
    sql = "SELECT 1 FROM games WHERE lower(tournament) = ? AND tournament IS NOT NULL LIMIT 1"
    return bool(db.row(sql, tournament.name.lower()))


def delete(tx: Transaction, tournament: Tournament) -> None:
    for table in _OWN_TABLES:
        tx.execute(f"DELETE FROM {table} WHERE tournament = ?", tournament.id)
    tx.execute("DELETE FROM stages WHERE stage = ?", tournament.id)
    tx.execute("DELETE FROM tournaments WHERE id = ?", tournament.id)


def facts(db: Database, tournament: Tournament) -> Facts:
    by_seed = {one.seed: one for one in entrants(db, tournament)}
    if not tournament.traits.fitted:
        return Facts(tournament, by_seed, all_pairings(db, tournament))
    tallies = [
        Meeting(1, first, second, read_marks(marks), times, (one, other))
        for first, second, marks, times, one, other in db.rows(
            "SELECT first_seed, second_seed, marks, times, first_version, second_version "
            "FROM league_scores WHERE tournament = ? AND times > 0",
            tournament.id,
        )
    ]
    return Facts(tournament, by_seed, open_pairings(db, tournament), tallies)


def openings(db: Database, tournament: Tournament, number: int | None = None) -> list[list[int]]:
    """All of them, or just one."""
    found = db.rows(
        "SELECT moves FROM tournament_openings WHERE tournament = ? AND number BETWEEN ? AND ? "
        "ORDER BY number",
        *(tournament.id, number or 0, tournament.openings if number is None else number),
    )
    return [list(moves) for (moves,) in found]


def bots_take_openings(db: Database, tournament: Tournament, pairing: Pairing) -> bool:
    return not db.row(
        "SELECT 1 FROM entrants JOIN versions USING (tournament, player) WHERE tournament = ? "
        "AND (seed = ? AND number = ? OR seed = ? AND number = ?) "
        f"AND {_among('speaks', WITHOUT_OPENINGS)}",
        *(tournament.id, pairing.first, pairing.versions[0], pairing.second, pairing.versions[1]),
        *WITHOUT_OPENINGS,
    )


def store_openings(tx: Transaction, tournament: Tournament, all_moves: list[list[int]]) -> None:
    tx.execute("DELETE FROM tournament_openings WHERE tournament = ?", tournament.id)
    tx.execute_many(
        "INSERT INTO tournament_openings VALUES (?, ?, ?)",
        [(tournament.id, number, bytes(moves)) for number, moves in enumerate(all_moves)],
    )


# Stages


def link(tx: Transaction, stage: Tournament, earlier: Sequence[Tournament]) -> None:
    tx.execute_many("INSERT INTO stages VALUES (?, ?)", [(stage.id, one.id) for one in earlier])
    for source in earlier:
        _count(tx, source)  # its page now links to the stage


def earlier(db: Database, stage: Tournament) -> list[Tournament]:
    """Those that it is seeded from, or the one that it replaces."""
    return _tournaments(
        db, "id IN (SELECT source FROM stages WHERE stage = ?) ORDER BY id", stage.id
    )


def sources(db: Database, stage: Tournament) -> list[Tournament]:
    return [] if stage.replaces else earlier(db, stage)


def next_stages(db: Database, source: Tournament) -> list[Tournament]:
    later = (
        "id IN (SELECT stage FROM stages WHERE source = ?) AND status != 'cancelled' ORDER BY id"
    )
    return _tournaments(db, later, source.id)


class Links(msgspec.Struct):
    sources: list[str] = []
    next_stages: list[str] = []
    replaces: str | None = None
    replaced_by: str | None = None


def links(db: Database, numbers: Sequence[int]) -> dict[int, Links]:
    found: dict[int, Links] = defaultdict(Links)
    for stage, stage_name, status, is_replay, source, source_name in db.rows(
        "SELECT stage, later.name, later.status, later.replaces, source, earlier.name "
        "FROM stages "
        "JOIN tournaments later ON later.id = stage JOIN tournaments earlier ON earlier.id = source"
        f" WHERE {_numbered('stage', numbers)} OR {_numbered('source', numbers)} "
        "ORDER BY stage, source"
    ):
        if is_replay:
            found[stage].replaces = source_name
        else:
            found[stage].sources.append(source_name)
        if status != "cancelled" and is_replay:
            found[source].replaced_by = stage_name
        elif status != "cancelled":
            found[source].next_stages.append(stage_name)
    return found


_OF_PLAYER = "tournament = ? AND player = ?"
_CHOSEN = f"(SELECT coalesce(max(number), 0) FROM versions WHERE {_OF_PLAYER} AND chosen = 1)"
_PENDING = "state IN ('waiting', 'building')"
_VERSION = (
    "player, number, made_at, file, file_name, size, sha256, language, speaks, words, "
    "handed_in_by, chosen, tools, fingerprints"
)


def carry_versions(tx: Transaction, source: Tournament, later: Tournament, player: int) -> None:
    """Copies a team's chosen version, newer ones that have not passed, and its extension.

    A copy shares its file with the original, which the source keeps since it takes no more.
    """
    tx.execute(
        f"INSERT INTO versions (tournament, state, {_VERSION}) SELECT {later.id:d}, "
        f"CASE WHEN {_PENDING} THEN 'waiting' ELSE state END, {_VERSION} FROM versions "
        f"WHERE {_OF_PLAYER} AND file IS NOT NULL "
        f"AND (chosen = 1 OR number > {_CHOSEN} AND state != 'passed') ON CONFLICT DO NOTHING",
        *(source.id, player) * 2,
    )
    tx.execute(
        f"INSERT INTO extensions SELECT {later.id:d}, player, until_at FROM extensions "
        f"WHERE {_OF_PLAYER} ON CONFLICT DO NOTHING",
        *(source.id, player),
    )


def versions_of(db: Database, tournament: Tournament, player: int) -> tuple[int, int]:
    """The number of a team's chosen version, and how many are to be built."""
    [(version, building)] = db.rows(
        f"SELECT {_CHOSEN}, (SELECT count(*) FROM versions WHERE {_OF_PLAYER} AND {_PENDING})",
        *(tournament.id, player) * 2,
    )
    return version, building


def use_chosen_versions(tx: Transaction, tournament: Tournament) -> None:
    """They differ from those that last played only if a start has been undone."""
    tx.execute(
        "UPDATE entrants SET version = coalesce((SELECT max(number) FROM versions WHERE chosen = 1 "
        "AND versions.tournament = entrants.tournament AND versions.player = entrants.player), "
        "version) WHERE tournament = ?",
        tournament.id,
    )


def extended(db: Database, tournament: Tournament) -> list[Entrant]:
    """The teams whose extensions are still running."""
    running = "player IN (SELECT player FROM extensions WHERE tournament = ? AND until_at > ?)"
    return _entrants(db, tournament, f"status = 'active' AND {running}", tournament.id, db.now)


# Entrants

# How many games of any tournament a row of `players` is playing. Other games do not count
# against `max_games`, or one who always has a casual game going would hold up its round.
_LIVE_GAMES = """CASE WHEN playing > 0 THEN (
    SELECT count(*) FROM seats JOIN games ON games.id = seats.game WHERE seats.player = players.id
    AND games.result IS NULL AND games.tournament IS NOT NULL) ELSE 0 END"""
_LABEL = labels.column("entrants.player", "entrants.name")
_COMPUTED = "label", "live_games", "present"
_STORED = [name for name in Entrant.__struct_fields__ if name not in ("player_id", *_COMPUTED)]
_ENTRANTS = "FROM entrants LEFT JOIN players ON players.id = player WHERE tournament = ?"


def _present(tournament: Tournament) -> str:
    if tournament.hosted:
        return "(version > 0 OR entrants.house != '')"
    return "(max_games > 0 AND session IS NOT NULL AND looking = 1)"


def _entrants(
    db: Database, tournament: Tournament, condition: str, *parameters: object
) -> list[Entrant]:
    found = db.rows(
        f"SELECT player, entrants.{', entrants.'.join(_STORED)}, {_LABEL}, {_LIVE_GAMES}, "
        f"{_present(tournament)} {_ENTRANTS} AND {condition}",
        *(tournament.id, *parameters),
    )
    return [Entrant(*row) for row in found]


def entrants(db: Database, tournament: Tournament) -> list[Entrant]:
    return _entrants(db, tournament, "1 = 1 ORDER BY seed")


def entrants_among(db: Database, tournament: Tournament, ids: Collection[int]) -> list[Entrant]:
    return _entrants(db, tournament, _among("player", ids), *ids)


def entrant(db: Database, tournament: Tournament, player: int) -> Entrant | None:
    return next(iter(entrants_among(db, tournament, [player])), None)


def entrant_named(db: Database, tournament: Tournament, name: str) -> Entrant | None:
    return next(iter(_entrants(db, tournament, "lower(entrants.name) = ?", name.lower())), None)


def sides(db: Database, tournament: Tournament, found: Iterable[Pairing]) -> dict[int, Entrant]:
    """The entrants of these pairings, by seed."""
    return by_seeds(db, tournament, sorted({seed for one in found for seed in one.seeds}))


def by_seeds(db: Database, tournament: Tournament, seeds: Sequence[int]) -> dict[int, Entrant]:
    wanted = _entrants(db, tournament, _among("seed", seeds), *seeds) if seeds else []
    return {one.seed: one for one in wanted}


def sides_of(db: Database, tournament: Tournament, pairing: Pairing) -> list[Entrant]:
    by_seed = sides(db, tournament, [pairing])
    return [by_seed[seed] for seed in pairing.seeds]


def present_names(db: Database, tournament: Tournament) -> set[str]:
    sql = f"SELECT entrants.name {_ENTRANTS} AND {_present(tournament)}"
    return {name for (name,) in db.rows(sql, tournament.id)}


def ratings(db: Database, tournament: Tournament) -> dict[int, float]:
    """The server's ratings of the entrants that have one, by player."""
    sql = "SELECT player, rating FROM entrants JOIN ratings USING (player) WHERE tournament = ?"
    return dict(db.rows(f"{sql} AND rules = ?", tournament.id, tournament.rules))


class Abilities(NamedTuple):
    """What a worker can play: these languages, but not these files or house bots."""

    languages: Sequence[str]
    unable_files: Sequence[int]
    unable_house: Sequence[str]

    def plays(self, version: str) -> tuple[str, list[object]]:
        """A condition on a row of `entrants`, for one of its versions."""
        return (
            f"(entrants.house != '' AND NOT {_among('entrants.house', self.unable_house)} OR EXISTS"
            " (SELECT 1 FROM versions WHERE versions.tournament = entrants.tournament AND "
            f"versions.player = entrants.player AND number = {version} AND file IS NOT NULL AND "
            f"{_among('language', self.languages)} AND NOT {_among('file', self.unable_files)}))",
            [*self.unable_house, *self.languages, *self.unable_files],
        )


def free_entrants(
    db: Database, tournament: Tournament, most: int, worker: Abilities | None = None
) -> list[Entrant]:
    """Those who could begin a pairing now. Of many: those who have waited longest, and in a league
    those with the fewest games."""
    has_room = f"{_present(tournament)} AND {_LIVE_GAMES} < max_games"
    able, parameters = worker.plays("entrants.version") if worker else (has_room, [])
    free = f"pairing = 0 AND status = 'active' AND {able} ORDER BY {{}}, seed LIMIT ?"
    orders = ["idle_since", "version_games"] if tournament.traits.fitted else ["idle_since"]
    found = db.each(
        lambda order: _entrants(db, tournament, free.format(order), *parameters, most), orders
    )
    return list({one.seed: one for some in found for one in some}.values())


def last_seed(db: Database, tournament: Tournament) -> int:
    return db.value("SELECT max(seed) FROM entrants WHERE tournament = ?", tournament.id) or 0


def store_entrants(
    tx: Transaction,
    tournament: Tournament,
    changes: Iterable[tuple[Entrant | None, Entrant | None]],
) -> None:
    """Each as it was and as it is to be. None stands for not entered."""
    added = 0
    for old, new in changes:
        if old and new and (changed := _changed(old, new, _STORED)):
            sql = f"UPDATE entrants SET {' = ?, '.join(changed)} = ? WHERE {_OF_PLAYER}"
            tx.execute(sql, *changed.values(), tournament.id, new.player_id)
        elif new and not old:
            sql = _insert("entrants", ["tournament", "player", *_STORED])
            tx.execute(sql, tournament.id, new.player_id, *(getattr(new, one) for one in _STORED))
        elif old and not new:
            tx.execute(f"DELETE FROM entrants WHERE {_OF_PLAYER}", tournament.id, old.player_id)
        added += bool(new) - bool(old)
    sql = "UPDATE tournaments SET entered = entered + ?, revision = revision + 1 WHERE id = ?"
    tx.execute(sql, added, tournament.id)


def report_present(tx: Transaction, tournament: Tournament, player: int, max_games: int) -> None:
    tx.execute(
        f"UPDATE entrants SET max_games = ? WHERE {_OF_PLAYER}", max_games, tournament.id, player
    )


def relabel(tx: Transaction, tournament: Tournament, player: int, label: str) -> bool:
    """Whether this is a new name for the version of a connected bot."""
    sql = f"UPDATE entrants SET version_label = ? WHERE {_OF_PLAYER} AND version_label != ?"
    return bool(tx.execute(f"{sql} RETURNING seed", label, tournament.id, player, label))


def set_building(tx: Transaction, tournament: int, player: int, count: int) -> None:
    tx.execute(f"UPDATE entrants SET building = ? WHERE {_OF_PLAYER}", count, tournament, player)


def rename(tx: Transaction, player: int, name: str) -> None:
    """Entrants and the record keep a copy of a name, because a guest's row is deleted in time."""
    tx.execute("UPDATE entrants SET name = ? WHERE player = ?", name, player)
    tx.execute(
        "UPDATE tournament_log SET subject = ? WHERE player = ? AND subject != ''", name, player
    )
    entered = "id IN (SELECT tournament FROM entrants WHERE player = ?)"
    tx.execute(f"UPDATE tournaments SET revision = revision + 1 WHERE {entered}", player)


def forget_versions(tx: Transaction, player: int) -> None:
    tx.execute("UPDATE entrants SET version_label = '', building = 0 WHERE player = ?", player)


def store_places(tx: Transaction, tournament: Tournament, table: Sequence[Line]) -> None:
    """Whoever came while the table was being worked out is last."""
    tx.execute("UPDATE entrants SET place = ? WHERE tournament = ?", len(table) + 1, tournament.id)
    tx.execute_many(
        "UPDATE entrants SET place = ?, points = ?, share = ? WHERE tournament = ? AND seed = ?",
        [(line.rank, line.points, line.share, tournament.id, line.player) for line in table],
    )


def store_ratings(
    tx: Transaction, tournament: Tournament, table: Sequence[Line], step: int, thin: bool
) -> None:
    """The chart keeps the last point of each `step` of time. `thin` if that has just grown."""
    rated, number = [(line.player, line.rating) for line in table if line.rating], tournament.id
    tx.execute_many(
        "UPDATE entrants SET fit_rating = ?, fit_error = ? "
        "WHERE tournament = ? AND seed = ? AND version = ?",
        [(one.value, one.error, number, seed, one.version) for seed, one in rated],
    )
    if thin:
        tx.execute(
            "DELETE FROM league_history WHERE tournament = ? AND fitted_at NOT IN (SELECT "
            "max(fitted_at) FROM league_history WHERE tournament = ? GROUP BY fitted_at / ?)",
            *(number, number, step),
        )
    tx.execute_many(
        "DELETE FROM league_history WHERE tournament = ? AND seed = ? AND fitted_at >= ?",
        [(number, seed, tx.now // step * step) for seed, _ in rated],
    )
    tx.execute_many(
        "INSERT INTO league_history VALUES (?, ?, ?, ?, ?, ?)",
        [(number, seed, tx.now, one.version, one.value, one.error) for seed, one in rated],
    )


def forget_ratings(tx: Transaction, tournament: Tournament) -> None:
    for table in "league_history", "league_scores":
        tx.execute(f"DELETE FROM {table} WHERE tournament = ?", tournament.id)
    tx.execute(
        "UPDATE entrants SET fit_rating = NULL, fit_error = NULL, version_games = 0, points = 0, "
        "last_opponent = NULL, balance = 0 WHERE tournament = ?",
        tournament.id,
    )


def chart(db: Database, tournament: Tournament, seeds: Iterable[int]) -> list[Row]:
    return db.rows(
        "SELECT seed, fitted_at, version, rating, error FROM league_history "
        f"WHERE tournament = ? AND {_numbered('seed', seeds)} ORDER BY seed, fitted_at",
        tournament.id,
    )


# Who has yet to hear of the end. `news` says what `told_at` means.


def set_told(tx: Transaction, tournament: Tournament, ids: Iterable[int], at: int | None) -> None:
    sql = f"UPDATE entrants SET told_at = ? WHERE {_OF_PLAYER}"
    tx.execute_many(sql, [(at, tournament.id, player) for player in ids])


def untold(db: Database, tournament: Tournament) -> list[Entrant]:
    return _entrants(db, tournament, "told_at = 0 AND session IS NOT NULL")


def missed_by(db: Database, player: int, before: int) -> list[Tournament]:
    missed = "id IN (SELECT tournament FROM entrants WHERE player = ? AND told_at < ?)"
    return _tournaments(db, f"ended = 1 AND {missed}", player, before)


def any_told(db: Database, span: tuple[int, int]) -> bool:
    return bool(db.row("SELECT 1 FROM entrants WHERE told_at BETWEEN ? AND ? LIMIT 1", *span))


def confirm_told(tx: Transaction, span: tuple[int, int]) -> None:
    tx.execute("UPDATE entrants SET told_at = NULL WHERE told_at BETWEEN ? AND ?", *span)


# Pairings

_PAIRING = (
    *("round", "board", "first_seed", "second_seed", "clock", "games", "spare", "state", "winner"),
    *("first_version", "second_version", "first_away_at", "second_away_at"),
)
_COUNTING = "tournament = ? AND state != 'aside'"
_read_slots = msgspec.json.Decoder(tuple[Slot, ...]).decode


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _row(one: Pairing) -> Row:
    slots = _json(one.slots), _json(one.spare)
    return *one.place, one.clock, *slots, one.state, one.winner, *one.versions, *one.away_at


def _pairings(db: Database, condition: str, *parameters: object) -> list[Pairing]:
    found = db.rows(
        f"SELECT id, {', '.join(_PAIRING)} FROM pairings WHERE {condition}", *parameters
    )
    return list(map(_pairing, found))


def _pairing(row: Row) -> Pairing:
    fields: Row = *row[:6], *map(_read_slots, row[6:8]), *row[8:10], row[10:12], row[12:]
    return Pairing(*fields)


def pairings(db: Database, numbers: Collection[int]) -> list[Pairing]:
    return _pairings(db, f"{_among('id', numbers)} ORDER BY id", *numbers)


def all_pairings(db: Database, tournament: Tournament) -> list[Pairing]:
    return _pairings(db, "tournament = ? ORDER BY id", tournament.id)


def open_pairings(db: Database, tournament: Tournament) -> list[Pairing]:
    return _pairings(db, f"{_OPEN} AND tournament = ?", tournament.id)


def in_state(
    db: Database, tournament: Tournament, states: Sequence[str], most: int, share: int = 0
) -> list[Pairing]:
    """Of more than `most`, each value of `share` gives another part."""
    found, skipped = f"FROM pairings WHERE {_among('state', states)} AND tournament = ?", 0
    if share:
        count = db.value(f"SELECT count(*) {found}", *states, tournament.id)
        if not count:
            return []
        skipped = share % math.ceil(count / most) * most
    page = f"id IN (SELECT id {found} ORDER BY id LIMIT ? OFFSET ?) ORDER BY id"
    return _pairings(db, page, *states, tournament.id, most, skipped)


def is_mid_round(db: Database, tournament: Tournament) -> bool:
    sql = f"SELECT 1 FROM pairings WHERE {_OPEN} AND tournament = ? AND round + 0 <= ? LIMIT 1"
    return bool(db.row(sql, tournament.id, tournament.round))


def pairing_at(db: Database, tournament: Tournament, number: int, board: int) -> Pairing | None:
    found = _pairings(db, f"{_COUNTING} AND round = ? AND board = ?", tournament.id, number, board)
    return next(iter(found), None)


def pairing_of(db: Database, name: str, player: int) -> list[Pairing]:
    """The one in which a player sits, in the tournament of this name."""
    return _pairings(
        db,
        "id = (SELECT pairing FROM entrants WHERE player = ? "
        "AND tournament = (SELECT id FROM tournaments WHERE lower(name) = ?))",
        *(player, name.lower()),
    )


def has_played(db: Database, tournament: Tournament, entrant: Entrant) -> bool:
    """A game that is under way counts."""
    own = "tournament = ? AND ? IN (first_seed, second_seed)"
    found = _pairings(db, own, tournament.id, entrant.seed)
    return any(slot.game for pairing in found for slot in pairing.slots)


def latest_pairing(db: Database, tournament: Tournament, seed: int | None = None) -> Pairing | None:
    """Of one entrant, or of anybody."""
    own = "" if seed is None else f"AND {seed:d} IN (first_seed, second_seed)"
    latest = f"{_COUNTING} {own} ORDER BY round DESC, board DESC LIMIT 1"
    return next(iter(_pairings(db, latest, tournament.id)), None)


def pairings_of(
    db: Database, tournament: Tournament, seeds: Collection[int], after_round: int
) -> list[Pairing]:
    """Those of these entrants, and all that come after a round."""
    theirs = f"{_numbered('first_seed', seeds)} OR {_numbered('second_seed', seeds)} OR round > ?"
    return _pairings(db, f"tournament = ? AND ({theirs}) ORDER BY id", tournament.id, after_round)


def page_of_pairings(
    db: Database, tournament: Tournament, after: tuple[int, int], last_round: int, most: int
) -> list[Pairing]:
    """In order of round and board. A negative `most` gives the last so many."""
    order = "round, board" if most > 0 else "round DESC, board DESC"
    page = f"{_COUNTING} AND (round, board) > (?, ?) AND round <= ? ORDER BY {order} LIMIT ?"
    found = _pairings(db, page, tournament.id, *after, last_round, abs(most))
    return found if most > 0 else found[::-1]


def playable(
    db: Database, tournament: Tournament, worker: Abilities, frozen: bool, most: int
) -> list[Pairing]:
    """Queued pairings that a worker can play. Once `frozen`, last hand-ins are waited for."""
    plays, parameters = worker.plays(
        "CASE seed WHEN first_seed THEN first_version ELSE second_version END"
    )
    obstacle = (
        "SELECT 1 FROM entrants WHERE entrants.tournament = pairings.tournament "
        "AND seed IN (first_seed, second_seed) "
        f"AND (NOT {plays} OR building > 0 AND 1 = {frozen:d})"
    )
    queued = f"state = 'queued' AND tournament = ? AND NOT EXISTS ({obstacle}) ORDER BY id LIMIT ?"
    return _pairings(db, queued, tournament.id, *parameters, most)


def add_pairings(tx: Transaction, tournament: Tournament, new: Sequence[Pairing]) -> list[Pairing]:
    """They are of one round. Gives those that are open, whose entrants must be free, with ids."""
    sql = _insert("pairings", ["tournament", *_PAIRING])
    tx.execute_many(sql, [(tournament.id, *_row(one)) for one in new])
    boards = {one.board for one in new}
    span = f"{_COUNTING} AND round = ? AND board BETWEEN ? AND ? ORDER BY board"
    found = _pairings(tx, span, tournament.id, new[0].round, min(boards), max(boards))
    added = [one for one in found if one.board in boards and one.is_open]
    _seat(tx, tournament, added)
    _count(tx, tournament)
    return added


def _seat(tx: Transaction, tournament: Tournament, seated: Sequence[Pairing]) -> None:
    tx.execute_many(
        "UPDATE entrants SET pairing = ? WHERE tournament = ? AND seed IN (?, ?)",
        [(one.id, tournament.id, one.first, one.second or one.first) for one in seated],
    )


def store_pairing(
    tx: Transaction, tournament: Tournament, old: Pairing, new: Pairing | None
) -> None:
    """With no `new`, it is erased. Its games stay in history, and count for nothing."""
    if new:
        sql = f"UPDATE pairings SET {' = ?, '.join(_PAIRING[5:])} = ? WHERE id = ?"
        tx.execute(sql, *_row(new)[5:], old.id)
    else:
        tx.execute("DELETE FROM pairings WHERE id = ?", old.id)
        new = old.but(state="aside")
    _count(tx, tournament, new.games_done - old.games_done, len(new.slots) - len(old.slots))
    if old.seated and not new.seated:
        tx.execute(
            "UPDATE entrants SET pairing = 0, idle_since = ? WHERE pairing = ?", tx.now, old.id
        )
    elif new.seated and not old.seated:
        _seat(tx, tournament, [new])
    for pairing, times in (old, -1), (new, 1):
        if pairing.state == "finished" and tournament.traits.continuous:
            _add_to_totals(tx, tournament, pairing, times)
    _store_rulings(tx, old, new)


def _store_rulings(tx: Transaction, old: Pairing, new: Pairing) -> None:
    before, after = _rulings(old), _rulings(new)
    changed = [game for game in before | after if before.get(game) != after.get(game)]
    tx.execute_many(
        "UPDATE games SET corrected = ?, correction = ? WHERE id = ?",
        [(*after.get(game, (None, None)), game) for game in changed],
    )


def _rulings(pairing: Pairing) -> dict[int, tuple[Result, str | None]]:
    """The games that do not count as they were played: what they count as, and why."""
    found: dict[int, tuple[Result, str | None]] = {}
    for index, slot in enumerate((*pairing.slots, *pairing.spare)):
        if slot.game and slot.mark and (not pairing.counts or index >= len(pairing.slots)):
            found[slot.game] = "void", None
        elif slot.game and slot.mark and slot.was:
            found[slot.game] = result_of(slot.mark, index), slot.note
    return found


def _add_to_totals(tx: Transaction, tournament: Tournament, pairing: Pairing, times: int) -> None:
    """`times` is 1 to count a finished pairing, and -1 to take it out again."""
    tally, meeting = pairing.tally(times), pairing.meeting
    games, totals = times * len(tally.marks), []
    for own, side in (meeting, 1), (meeting.turned(), -1):
        version = pairing.versions[own.first == pairing.second]
        added = times * points(own.marks), own.second, times * side, version, games
        totals.append((*added, tournament.id, own.first))
    tx.execute_many(
        "UPDATE entrants SET points = points + ?, last_opponent = ?, balance = balance + ?, "
        "version_games = version_games + CASE WHEN version = ? THEN ? ELSE 0 END "
        "WHERE tournament = ? AND seed = ?",
        totals,
    )
    if games and tournament.traits.fitted:
        key = "tournament, first_seed, second_seed, first_version, second_version, marks"
        tx.execute(
            f"INSERT INTO league_scores ({key}, times) VALUES (?, ?, ?, ?, ?, ?, ?) "
            f"ON CONFLICT ({key}) DO UPDATE SET times = league_scores.times + excluded.times",
            *(tournament.id, *pairing.seeds, *tally.versions),
            *("".join(mark.value for mark in tally.marks), times),
        )


# The record

_ACTION = ["replaced" if name == "before" else name for name in Action.__struct_fields__]
_HOSTS_WORDS = ("tournament_log", "subject"), ("tournament_log", "note"), ("games", "correction")
_read_before = msgspec.json.Decoder(Before).decode


def record(tx: Transaction, tournament: Tournament, action: Action) -> int:
    values = dict(zip(_ACTION, msgspec.structs.astuple(action), strict=True))
    values |= {"tournament": tournament.id, "replaced": action.before and _json(action.before)}
    del values["id"]
    return tx.insert(_insert("tournament_log", values), *values.values())


def _actions(db: Database, condition: str, *parameters: object) -> list[Action]:
    sql = f"SELECT {', '.join(_ACTION)} FROM tournament_log WHERE tournament = ? AND {condition}"
    return [
        Action(*row).but(before=before and _read_before(before), undone=undone)
        for *row, before, undone in db.rows(sql, *parameters)
    ]


def page_of_record(
    db: Database, tournament: Tournament, after: int, most: int, *, corrections: bool
) -> list[Action]:
    kind = "action = 'correct' AND undone = 0" if corrections else "1 = 1"
    return _actions(db, f"{kind} AND id > ? ORDER BY id LIMIT ?", tournament.id, after, most)


def undoable(db: Database, tournament: Tournament) -> list[Action]:
    """The actions of a kind that can be undone, oldest first."""
    return _actions(db, "replaced IS NOT NULL ORDER BY id", tournament.id)


def latest_of(
    db: Database, tournament: Tournament, kinds: Sequence[str], after: int = 0
) -> list[Action]:
    """The latest action of these kinds, if there is one."""
    latest = f"{_among('action', kinds)} AND id > ? ORDER BY id DESC LIMIT 1"
    return _actions(db, latest, tournament.id, *kinds, after)


def mark_undone(tx: Transaction, undone: Iterable[Action]) -> None:
    tx.execute_many(
        "UPDATE tournament_log SET undone = 1 WHERE id = ?", [(one.id,) for one in undone]
    )


def remove_notes_about(tx: Transaction, player: int) -> None:
    tx.execute("UPDATE tournament_log SET note = '' WHERE player = ? AND other IS NULL", player)


def remove_mentions(tx: Transaction, mentions: Callable[[str], bool]) -> None:
    """Removes those of the host's words that the test finds."""
    for table, column in _HOSTS_WORDS:
        found = tx.rows(f"SELECT id, {column} FROM {table} WHERE {column} != ''")
        sql = f"UPDATE {table} SET {column} = '' WHERE id = ?"
        tx.execute_many(sql, [(number,) for number, text in found if mentions(text)])
    corrected = _pairings(tx, "games || spare LIKE ?", '%"corrected"%')
    _reword(tx, corrected, lambda note: None if note and mentions(note) else note, everywhere=True)


def edit_reason(tx: Transaction, tournament: Tournament, action: Action, note: str | None) -> None:
    tx.execute("UPDATE tournament_log SET note = ? WHERE id = ?", note or "", action.id)
    if action.action == "correct" and action.player and action.other:
        both = [action.player, action.other]
        tx.execute(
            "UPDATE tournament_log SET note = ? WHERE tournament = ? AND action = 'correct' "
            f"AND note = ? AND {_numbered('player', both)} AND {_numbered('other', both)}",
            *(note or "", tournament.id, action.note),
        )
        seeds = [one.seed for one in entrants_among(tx, tournament, both)]
        between = f"{_numbered('first_seed', seeds)} AND {_numbered('second_seed', seeds)}"
        found = _pairings(tx, f"tournament = ? AND {between}", tournament.id)
        _reword(tx, found, lambda old: note or None if (old or "") == action.note else old)
    tx.execute("UPDATE tournaments SET revision = revision + 1 WHERE id = ?", tournament.id)


def _reword(
    tx: Transaction,
    found: Sequence[Pairing],
    change: Callable[[str | None], str | None],
    everywhere: bool = False,
) -> None:
    """A correction's reason is also in its pairing, in its game, and in what a later correction
    would put back if it were undone. `everywhere` takes in the corrections of other pairings."""

    def reworded(slot: Slot) -> Slot:
        return slot.but(note=change(slot.note)) if slot.was else slot

    for old in found:
        new = old.but(slots=(*map(reworded, old.slots),), spare=(*map(reworded, old.spare),))
        if new != old:
            sql = "UPDATE pairings SET games = ?, spare = ? WHERE id = ?"
            tx.execute(sql, _json(new.slots), _json(new.spare), old.id)
            _store_rulings(tx, old, new)
    ids = {one.id for one in found}
    for number, text in tx.rows("SELECT id, replaced FROM tournament_log WHERE action = 'correct'"):
        if text and (before := _read_before(text)).slot and (everywhere or before.slot[0] in ids):
            before = before.but(slot=(*before.slot[:2], reworded(before.slot[2])))
            tx.execute("UPDATE tournament_log SET replaced = ? WHERE id = ?", _json(before), number)


def corrections(db: Database, numbers: Sequence[int]) -> dict[int, list[tuple[int, int]]]:
    """For each of these tournaments, the two players of each correction that stands."""
    found: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for tournament, one, other in db.rows(
        "SELECT tournament, player, other FROM tournament_log "
        f"WHERE action = 'correct' AND undone = 0 AND {_numbered('tournament', numbers)}"
    ):
        found[tournament].append((one, other))
    return found


def labels_of(db: Database, tournament: Tournament, ids: Iterable[int]) -> dict[int, str]:
    """What people call these players, if they still exist or are entered."""
    ids, label = set(ids), labels.column("players.id", "players.name")
    return dict(
        db.rows(
            f"SELECT player, {_LABEL} FROM entrants WHERE tournament = ? AND "
            f"{_numbered('player', ids)} UNION SELECT id, {label} FROM players "
            f"WHERE {_numbered('id', ids)}",
            tournament.id,
        )
    )
