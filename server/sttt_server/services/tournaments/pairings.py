"""One pairing's life: its games start, are scored or forfeited, and it ends.

An open pairing is `playing` while it has a live game, `queued` while a worker could start one, and
otherwise `waiting`. Nothing wakes one that waits: every tick looks at some of them.

These functions change the `Tournament` that they are given, and save it. A pairing belongs to the
locks of its two players.
"""

from collections.abc import Callable
from functools import partial

from ...domain.scoring import Mark, Pairs, mark_of
from ...store import locks
from ...store.base import Database, Row, Transaction
from ...store.notices import GameInfo
from ..records import games
from . import formats, openings, rows
from .rows import STARTS_AT_ONCE, Entrant, Pairing, Slot, Tournament

TICK_MS = 250


def open_all(tx: Transaction, tournament: Tournament, pairs: Pairs) -> None:
    """Adds pairings to the current round, and starts the first. Ticks start the rest."""
    before = tournament.boards
    wanted: list[Row] = []
    for board, (first, second) in enumerate(pairs, before + 1):
        scored = second is not None or tournament.traits.bye_scores
        slots = rows.write_slots([Slot()] * (tournament.games_per_pairing * scored))
        # `advance` settles the first ones. Meanwhile a tick in this batch must not see them wait.
        state = "playing" if len(wanted) < STARTS_AT_ONCE else "waiting"
        if first:
            wanted.append((tournament.id, tournament.round, board, first, second, slots, state))
    tournament.boards += len(pairs)
    tx.execute_many(
        "INSERT INTO pairings (tournament, round, board, first_seed, second_seed, games, marks, "
        "state) VALUES (?, ?, ?, ?, ?, ?, '', ?)",
        wanted,
    )
    condition = "tournament = ? AND round = ? AND board > ? ORDER BY board"
    opened = rows.pairings(tx, condition, tournament.id, tournament.round, before)
    seat(tx, tournament, opened)
    advance(tx, tournament, opened[:STARTS_AT_ONCE])


def seat(tx: Transaction, tournament: Tournament, pairings: list[Pairing]) -> None:
    tx.execute_many(
        "UPDATE entrants SET pairing = ?, last_pairing = ? WHERE tournament = ? AND seed IN (?, ?)",
        [(one.id, one.id, tournament.id, one.first, one.second or one.first) for one in pairings],
    )


def advance(tx: Transaction, tournament: Tournament, pairings: list[Pairing]) -> None:
    """Does whatever these open pairings are ready for, and stores them."""

    def advance_one(found: tuple[Pairing, list[Entrant]]) -> None:
        _advance(tx, tournament, *found)
        found[0].save(tx)

    if tx.overlaps:
        found = rows.with_sides(tx, tournament, pairings)
        tx.lock(*(locks.player(side.player_id) for _, sides in found for side in sides))
    tx.each(advance_one, rows.with_sides(tx, tournament, pairings))
    tournament.save(tx)


def ready(tx: Transaction, tournament: Tournament) -> list[Pairing]:
    """Waiting pairings that could advance. Of very many, each tick looks at another share."""
    ending = formats.of(tournament).drops_unplayed(tx.now)
    states = "'waiting', 'queued'" if ending else "'waiting'"
    condition = f"state IN ({states}) AND tournament = ?"
    count = tx.value(f"SELECT count(*) FROM pairings WHERE {condition}", tournament.id)
    if not count:
        return []
    skipped = tx.now // TICK_MS % -(-count // STARTS_AT_ONCE) * STARTS_AT_ONCE
    share = f"id IN (SELECT id FROM pairings WHERE {condition} ORDER BY id LIMIT ? OFFSET ?)"
    found = rows.pairings(tx, f"{share} ORDER BY id", tournament.id, STARTS_AT_ONCE, skipped)
    return [
        pairing
        for pairing, sides in rows.with_sides(tx, tournament, found)
        if ending or not _only_waits(tx, tournament, pairing, sides)
    ]


def _only_waits(
    tx: Transaction, tournament: Tournament, pairing: Pairing, sides: list[Entrant]
) -> bool:
    if not pairing.slots or not all(side.active for side in sides):
        return False
    if tournament.hosted:
        return _is_building(sides)
    if [not side.present for side in sides] != list(map(bool, pairing.away_at))[: len(sides)]:
        return False
    if any(pairing.away_at):
        return tx.now < _wait_ends(tx, tournament, pairing)
    return pairing.second is not None and _room(tx, sides) <= 0


def _of_game(db: Database, name: str, player: int) -> list[Pairing]:
    return rows.pairings(
        db,
        "id = (SELECT pairing FROM entrants WHERE player = ? "
        "AND tournament = (SELECT id FROM tournaments WHERE lower(name) = ?))",
        *(player, name.lower()),
    )


def reads_to_score(db: Database, game: GameInfo) -> list[Callable[[], object]]:
    """For `read_ahead`: the first of those that score a game."""
    name = game.tournament
    return [partial(rows.named, db, name), partial(_of_game, db, name, game.x_id)] if name else []


def score(tx: Transaction, tournament: Tournament, game: games.Game) -> bool:
    """Takes a game's result, and says whether its pairing is over. A void game is played again."""
    [pairing] = _of_game(tx, tournament.name, game.x_id)
    index = [slot.game for slot in pairing.slots].index(game.id)
    if game.result in ("x", "o", "draw"):
        mark = mark_of(game.result, index, forfeit=game.reason == "forfeit")
        pairing.slots[index] = Slot(mark, game.id, game.reason)
        tournament.games_done += 1
    else:
        pairing.slots[index] = Slot()
        if not tournament.ended:
            tournament.note(tx, "void_game", f"{game.x} - {game.o}", f"game {game.id}")
    advance(tx, tournament, [pairing])
    return pairing.state == "finished"


def start_slot(
    tx: Transaction, tournament: Tournament, pairing: Pairing, index: int, game: int
) -> None:
    """A worker has begun one of a queued pairing's games."""
    pairing.slots[index].game = game
    advance(tx, tournament, [pairing])


def _advance(
    tx: Transaction, tournament: Tournament, pairing: Pairing, sides: list[Entrant]
) -> None:
    format = formats.of(tournament)
    while not tournament.ended:
        if pairing.unstarted and format.drops_unplayed(tx.now):
            _award(tournament, pairing, [False], "unplayed")
        elif pairing.unstarted:
            _start_or_forfeit(tx, tournament, pairing, sides)
        if len(pairing.marks) < len(pairing.slots):
            break
        if not (extra := format.extra_games(pairing, sides)):
            pairing.state = "finished"
            tx.execute("UPDATE entrants SET pairing = 0 WHERE pairing = ?", pairing.id)
            format.close(tx, pairing, sides)
            return
        pairing.slots += [Slot() for _ in range(extra)]
        tournament.games_total = (tournament.games_total or 0) + extra
    for_a_worker = tournament.hosted and pairing.second and all(side.present for side in sides)
    if for_a_worker and pairing.unstarted and not tournament.ended:
        pairing.state = "queued"
    else:
        pairing.state = "playing" if pairing.live else "waiting"


def _start_or_forfeit(
    tx: Transaction, tournament: Tournament, pairing: Pairing, sides: list[Entrant]
) -> None:
    if all(slot.unstarted for slot in pairing.slots):
        pairing.versions = sides[0].version, sides[-1].version
    if not all(side.active for side in sides):
        _award(tournament, pairing, [side.active for side in sides], "forfeit")
    elif tournament.status != "running" or tx.draining:
        return
    elif all(side.present for side in sides):
        pairing.away_at = [None, None]
        if pairing.second is None:
            _award(tournament, pairing, [True], "bye")
        elif not tournament.hosted:
            _start_games(tx, tournament, pairing, sides)
    elif tournament.hosted:
        if not _is_building(sides):
            _no_show(tx, tournament, pairing, sides)
    elif not pairing.live:
        # Each absentee gets the whole wait, so a moment's drop does not share a no-show's fate.
        for index, side in enumerate(sides):
            pairing.away_at[index] = None if side.present else pairing.away_at[index] or tx.now
        if tx.now >= _wait_ends(tx, tournament, pairing):
            _no_show(tx, tournament, pairing, sides)


def _is_building(sides: list[Entrant]) -> bool:
    return any(side.building and not side.present for side in sides)


def _room(tx: Transaction, sides: list[Entrant]) -> int:
    return min(min(side.max_games, tx.limits.games) - side.live_games for side in sides)


def _start_games(
    tx: Transaction, tournament: Tournament, pairing: Pairing, sides: list[Entrant]
) -> None:
    first, second = (side.player for side in sides)
    assert first and second
    start = partial(games.start, tx, rated=bool(tournament.rated), tournament=tournament.name)
    for index in pairing.unstarted[: max(0, _room(tx, sides))]:
        x, o = (second, first) if index % 2 else (first, second)
        opening = openings.for_slot(tx, tournament, pairing, index)
        clock = games.read_clock(tournament.clock)
        pairing.slots[index].game = start(x, o, tournament.rules, clock, opening=opening)


def _wait_ends(tx: Transaction, tournament: Tournament, pairing: Pairing) -> int:
    """After an outage the wait starts afresh, and leaves time to return."""
    ends = max(filter(None, pairing.away_at)) + tournament.no_show_ms
    if tx.up_since > tournament.started_at:
        return max(ends, tx.up_since + max(tournament.no_show_ms, tx.limits.return_ms))
    return ends


def _no_show(
    tx: Transaction, tournament: Tournament, pairing: Pairing, sides: list[Entrant]
) -> None:
    _award(tournament, pairing, [side.present for side in sides], "no_show")
    for side in sides:
        if not side.present:
            where = f"round {pairing.round}, board {pairing.board}"
            tournament.note(tx, "no_show", side.name, where)


def _award(tournament: Tournament, pairing: Pairing, came: list[bool], reason: str) -> None:
    """Gives the games that have not started to whoever came."""
    mark = Mark.FORFEIT_WIN if came[0] else Mark.FORFEIT_LOSS if any(came) else Mark.BOTH_ABSENT
    for index in pairing.unstarted:
        pairing.slots[index] = slot = Slot(mark, None, reason)
        tournament.games_done += pairing.second is not None and not slot.dropped
