"""A store with a long history, written straight into the server's own schema."""

import random
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sttt_protocol import Position, format_clock
from sttt_protocol.clock import DEFAULT_CLOCK
from sttt_server.store.base import LOG_ENTRY
from sttt_server.store.sqlite import FILE_NAME, SqliteStore

from .load import scripts

GAMES_FOR_AN_ACCOUNT = 100
NEIGHBOURS = 25
VETERAN = "bot-1"  # plays one game in fifty, against anybody; the others meet their neighbours
RARE_TOURNAMENT = "first-open"  # its games are the oldest, so a scan would find them last

_SIDES = """(SELECT id, x_id AS player, o_id AS opponent, result = 'x' AS won, result FROM games
    UNION ALL SELECT id, o_id, x_id, result = 'o', result FROM games)"""
_DERIVED = (
    f"""INSERT INTO rating_changes (player, game, old_rating, rating, deviation)
    SELECT player, id, 1400.1 + id % 199, 1400.1 + id % 211, 60.1 FROM {_SIDES} ORDER BY 1, 2""",
    f"""INSERT INTO rivalries (player, opponent, wins, draws, losses)
    SELECT player, opponent, sum(won), sum(result = 'draw'), sum(NOT won AND result != 'draw')
    FROM {_SIDES} GROUP BY 1, 2""",
    """INSERT INTO ratings
    (player, rules, human, rating, deviation, volatility, played_at, wins, draws, losses)
    SELECT player, 'standard', human, 1000.1 + player * 7919 % 1000, 60.1, 0.06, seen_at,
        sum(wins), sum(draws), sum(losses)
    FROM rivalries JOIN players ON players.id = player GROUP BY player""",
)


def _games(count: int, accounts: int, now: int) -> Iterator[tuple[object, ...]]:
    chance = random.Random(1)
    endings = [
        (
            *(Position.from_moves(moves).outcome or ()),
            b"".join(LOG_ENTRY.pack(move, chance.randrange(3000)) for move in moves),
        )
        for moves in scripts()
    ]
    clock = format_clock(DEFAULT_CLOCK)
    for number in range(count):
        x = 2 + int(chance.random() * (accounts - 1))
        o = 1 if number % 50 == 0 else 2 + (x - 1 + number % NEIGHBOURS) % (accounts - 1)
        if chance.random() < 0.5:
            x, o = o, x
        ended_at = now - (count - number) * 1000
        yield (
            *(x, o, f"bot-{x}", f"bot-{o}", clock, RARE_TOURNAMENT if number < 100 else None),
            *(ended_at - 90_000, ended_at, *endings[number % len(endings)]),
        )


def fill(folder: Path, games: int) -> None:
    """Whole, legal, rated games. The ratings are made up; the tallies agree with the games."""
    SqliteStore(folder).close()
    accounts, now = max(2 * NEIGHBOURS, games // GAMES_FOR_AN_ACCOUNT), int(time.time() * 1000)
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000")
        db.executemany(
            "INSERT INTO players (id, name, token_hash, registered, human, named, seen_at) "
            "VALUES (?, ?, randomblob(32), 1, ?, 1, ?)",
            ((number, f"bot-{number}", number % 4 == 0, now) for number in range(1, accounts + 1)),
        )
        db.executemany(
            "INSERT INTO games (x_id, o_id, x, o, clock, tournament, started_at, ended_at, result, "
            "reason, log, rules, rated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'standard', 1)",
            _games(games, accounts, now),
        )
        for statement in _DERIVED:
            db.execute(statement)
        db.commit()


def bytes_and_games(folder: Path) -> tuple[int, int]:
    """The database's size and its finished games, at one instant. A server may be running."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        size, games = db.execute(
            "SELECT page_count * page_size, (SELECT count(*) FROM games WHERE result IS NOT NULL) "
            "FROM pragma_page_count, pragma_page_size"
        ).fetchone()
    return size, games
