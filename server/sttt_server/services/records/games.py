"""Games' rows: finding, starting and ending them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from sttt_protocol import ErrorCode, Outcome, Position, Refusal, Result, Rules, Side, codec
from sttt_protocol.clock import Clock, format_clock, parse_clock
from sttt_protocol.errors import IllegalMove, quote
from sttt_protocol.messages import GameOver, RatingChange
from sttt_protocol.referee import Referee

from ...store import locks
from ...store.base import LOG_ENTRY, Database, Log, Transaction
from ...store.notices import GameEnded, GameInfo, Snapshot
from . import audit, labels, players, ratings, totals
from .players import Player

read_clock = lru_cache(256)(parse_clock)
write_clock = lru_cache(256)(format_clock)
_ON_THE_BOARD = ("line", "five_boards", "majority", "no_moves")


class Game(NamedTuple):
    id: int
    x_id: int
    o_id: int
    x: str
    o: str
    rules: Rules
    clock: str
    rated: int
    tournament: str | None
    started_at: int
    ended_at: int | None
    result: Result | None
    reason: str | None
    log: bytes | None  # once it has ended
    draw_side: Side | None
    draw_until_ply: int | None
    draw_declined: int
    opening_plies: int
    rematch: int | None
    unrated: str | None  # why it does not count, though it was sought as rated
    crashed: int
    fatal_wait_ms: int | None
    fatal_connected: int | None
    corrected: Result | None  # what it counts as in its tournament, and why
    correction: str | None
    x_version: int | None  # of the handed-in bots, if a worker plays it
    o_version: int | None
    last_wait_ms: int | None  # how long its last turn had run, if no move or clock ended it
    continues: int | None  # a take-back ends one row and begins another: these join them
    continued_in: int | None
    room: str | None
    x_label: str
    o_label: str

    @property
    def info(self) -> GameInfo:
        clock = read_clock(self.clock)
        terms = clock, bool(self.rated), self.tournament, self.opening_plies
        return GameInfo(*self[:6], *terms, self.x_label, self.o_label, self.continues)

    @property
    def hosted(self) -> bool:
        """Nobody is seated in such a game, and no node runs its clock."""
        return self.x_version is not None

    @property
    def is_head_to_head(self) -> bool:
        """Whether it counts in its players' record against each other, which is public."""
        return bool(self.rated or not (self.room or self.hosted))

    def both_moved(self, ply: int) -> bool:
        return ply >= self.opening_plies + 2 or self.continues is not None

    def opponent_of(self, player: int) -> int:
        return self.x_id + self.o_id - player

    def side_of(self, player: int) -> Side | None:
        return "x" if player == self.x_id else "o" if player == self.o_id else None


_LABELS = {f"{side}_label": labels.column(f"games.{side}_id", f"games.{side}") for side in "xo"}
COLUMNS = ", ".join(_LABELS.get(field, f"games.{field}") for field in Game._fields)


def where(db: Database, condition: str, *parameters: object) -> list[Game]:
    rows = db.rows(f"SELECT {COLUMNS} FROM games WHERE {condition}", *parameters)
    return list(map(Game._make, rows))


def by_id(db: Database, game: int) -> Game:
    return where(db, "id = ?", game)[0]


def number(key: str) -> int | None:
    """The row of a game's id on the wire."""
    plain = key.isascii() and key.isdigit() and len(key) < 18 and not key.startswith("0")
    return int(key) if plain else None


def find(db: Database, key: str) -> Game:
    for game in where(db, "id = ?", number(key) or 0):
        return game
    raise Refusal(ErrorCode.UNKNOWN_GAME, f"there is no game {quote(key)}", game=key)


def seated(db: Database, player: int) -> list[Game]:
    """A player's live games, and those whose result it may not have heard."""
    return where(db, "id IN (SELECT game FROM seats WHERE player = ?) ORDER BY id", player)


def live_of(db: Database, player: int) -> list[Game]:
    return [game for game in seated(db, player) if not game.result]


def check_opening(moves: Sequence[int], rules: Rules) -> None:
    try:
        decided = Position.from_moves(moves, rules).outcome
    except IllegalMove as error:
        raise Refusal(ErrorCode.BAD_MESSAGE, f"the opening is not legal: {error}") from None
    if decided:
        raise Refusal(ErrorCode.BAD_MESSAGE, "the opening ends the game: leave out its last move")


def insert(tx: Transaction, opening: Sequence[int], nodes: Sequence[int], **columns: object) -> int:
    """A live game's row and log. `nodes` are those that will hear of its moves."""
    columns |= {"started_at": tx.now, "opening_plies": len(opening)}
    places = ", ".join("?" * len(columns))
    game = tx.insert(
        f"INSERT INTO games ({', '.join(columns)}) VALUES ({places})", *columns.values()
    )
    totals.add(tx, "games", 1)
    tx.open_log(game, nodes)
    if opening:
        tx.add_moves(game, 0, [(move, 0) for move in opening])
    return game


def start(
    tx: Transaction,
    x: Player,
    o: Player,
    rules: Rules,
    clock: Clock,
    *,
    rated: bool,
    tournament: str | None = None,
    opening: Sequence[int] = (),
    continues: Game | None = None,
    played: bytes = b"",
    room: str | None = None,
) -> int:
    """Starts a game between two connected players. It is rated only if both have accounts.

    The players must have been read under their locks.
    The `opening`, which must have passed `check_opening`, is stored as moves that took no time.
    A game that `continues` a live one ends that as taken back, and keeps the log entries that were
    `played` after the opening.
    """
    assert x.online and o.online and x.id != o.id
    rated = bool(rated and x.registered and o.registered)
    unrated = None
    if rated and not tournament and not ratings.count_meeting(tx, x.id, o.id):
        rated, unrated = False, "repeats"
    nodes = sorted({x.node, o.node})
    sides = {"x_id": x.id, "o_id": o.id, "x": x.name, "o": o.name}
    terms = {"rules": rules, "clock": write_clock(clock), "tournament": tournament}
    room = continues.room if continues else room
    game = insert(tx, opening, nodes, **sides, **terms, rated=rated, unrated=unrated, room=room)
    if continues:
        tx.execute("UPDATE games SET continues = ? WHERE id = ?", continues.id, game)
        tx.execute("UPDATE games SET continued_in = ? WHERE id = ?", game, continues.id)
        store_result(tx, continues._replace(continued_in=game), Outcome("void", "taken_back"))
    if played:
        tx.add_moves(game, len(opening), list(LOG_ENTRY.iter_unpack(played)))
    tx.execute("INSERT INTO seats VALUES (?, ?), (?, ?)", x.id, game, o.id, game)
    tx.execute_many(
        "UPDATE players SET playing = playing + 1, last_opponent = ?, balance = balance + ? "
        "WHERE id = ?",
        [(o.id, 1, x.id), (x.id, -1, o.id)],
    )
    log = b"".join(LOG_ENTRY.pack(move, 0) for move in opening) + played
    info = GameInfo(game, x.id, o.id, x.name, o.name, rules, clock, rated, tournament, len(opening))
    info = replace(
        info, x_label=x.label, o_label=o.label, continues=continues.id if continues else None
    )
    for node in nodes:
        tx.post(node, Snapshot(info, log, (x.node, o.node), fresh=True))
    return game


def _sides(db: Database, game: GameInfo) -> tuple[bool, Sequence[int]]:
    """Whether both players have accounts, and each one's `clock_from`."""
    side = "SELECT id, registered, clock_from FROM players WHERE id = ?"
    rows = {row[0]: row[1:] for row in db.rows(f"{side} UNION ALL {side}", game.x_id, game.o_id)}
    registered, clocks_from = zip(
        *(rows.get(one, (0, 0)) for one in (game.x_id, game.o_id)), strict=True
    )
    return all(registered), clocks_from


def reads_to_end(tx: Transaction, game: GameInfo) -> list[Callable[[], object]]:
    """For `read_ahead`: those of `store_result`."""
    rated = (game.x_id, game.o_id) if game.rated else ()
    return [
        lambda: by_id(tx, game.id),
        lambda: tx.read_log(game.id),
        lambda: _sides(tx, game),
        *(partial(ratings.stored, tx, player, game.rules) for player in rated),
    ]


def store_result(tx: Transaction, game: Game, outcome: Outcome, log: Log | None = None) -> Game:
    """Ends a live game and rates it. The caller scores it in its tournament: see `finish`.

    What `game` says of a crash or a fatal wait is stored with the result.
    """
    both = (game.x_id, game.o_id)
    tx.lock(locks.game(game.id), *map(locks.player, both))
    log = log or tx.read_log(game.id)
    accounts, clocks_from = _sides(tx, game.info)
    if outcome.reason not in _ON_THE_BOARD and game.fatal_wait_ms is None and not game.hosted:
        game = game._replace(last_wait_ms=_turn_ms(tx, log, clocks_from))
    tx.close_log(game.id)
    counts = game.tournament or game.both_moved(ply_of(log)) or outcome.result == "void"
    if game.rated and not counts:
        game = game._replace(rated=0, unrated="no_move")
    tx.execute(
        "UPDATE games SET ended_at = ?, result = ?, reason = ?, log = ?, rated = ?, unrated = ?, "
        "crashed = ?, fatal_wait_ms = ?, fatal_connected = ?, last_wait_ms = ? WHERE id = ?",
        *(tx.now, *outcome, log.entries, game.rated, game.unrated),
        *(game.crashed, game.fatal_wait_ms, game.fatal_connected, game.last_wait_ms, game.id),
    )
    totals.add(tx, "games", -1)
    if not game.hosted:
        for player in both:
            tx.execute("UPDATE players SET playing = playing - 1 WHERE id = ?", player)
    game = game._replace(
        ended_at=tx.now, result=outcome.result, reason=outcome.reason, log=log.entries
    )
    changes = []
    if outcome.result != "void" and accounts and game.is_head_to_head:
        changes = ratings.count_result(tx, game.info, outcome.result)
    audit.log(
        tx,
        "game_over",
        game=game.id,
        x=game.x_label,
        o=game.o_label,
        result=game.result,
        reason="crash" if game.crashed else game.reason,
        tournament=game.tournament,
    )
    notice = GameEnded(game.id, codec.encode(_game_over(game, changes)))
    for node in log.nodes:
        tx.post(node, notice)
    return game


def game_over(db: Database, game: Game) -> GameOver:
    rated = (game.x_id, game.o_id) if game.rated else ()
    return _game_over(game, db.each(lambda player: ratings.change(db, player, game.id), rated))


def _game_over(game: Game, changes: Sequence[RatingChange | None]) -> GameOver:
    assert game.result and game.reason
    message = GameOver(game=str(game.id), result=game.result, reason=game.reason)
    message.crashed, message.unrated = bool(game.crashed), game.unrated
    # A last move has told the clocks already, and after a fault the log may be what is broken.
    if game.reason not in (*_ON_THE_BOARD, "server_error"):
        referee = referee_of(game.info, game.log or b"", 0)
        message.time_left = referee.final_time_left(
            game.reason, game.fatal_wait_ms or game.last_wait_ms
        )
    if game.continued_in:
        message.continued_in = str(game.continued_in)
    if changes:
        message.x_rating, message.o_rating = changes
    return message


def follow(tx: Transaction, game: Game) -> tuple[Snapshot, Log]:
    """A live game for this node's memory. The node hears of every later move."""
    log = tx.read_log(game.id, follow=True)
    if game.hosted:  # to the node it is between no players, so it tells the teams nothing
        info, turn_ms = replace(game.info, x_id=0, o_id=0), _turn_ms(tx, log, (0, 0))
        return Snapshot(info, log.entries, (0, 0), turn_ms=turn_ms), log
    x, o = players.pair(tx, game.x_id, game.o_id)
    snapshot = Snapshot(game.info, log.entries, (x.node, o.node))
    snapshot.turn_ms = _turn_ms(tx, log, (x.clock_from, o.clock_from))
    snapshot.waits_ms = (clock_waits_ms(tx, x), clock_waits_ms(tx, o))
    return snapshot, log


def clock_waits_ms(db: Database, player: Player) -> int:
    """How much longer an outage holds the clock of a player who has not come back."""
    return 0 if player.online else max(0, player.clock_from - db.now)


def _turn_ms(db: Database, log: Log, clocks_from: Sequence[int]) -> int:
    """How long the mover's clock has run, to within a commit. Only its home knows it exactly."""
    return max(0, db.now - max(log.moved_at, clocks_from[ply_of(log) % 2]))


def announce_homes(tx: Transaction, snapshot: Snapshot, log: Log) -> None:
    """Tells the other nodes where each player's clock now runs, and whether it is held."""
    for node in log.nodes:
        if node != tx.node:
            tx.post(node, snapshot)


def confirm_told(tx: Transaction, player: int, games: list[int]) -> None:
    tx.lock_only()  # nothing depends on a finished game's seats
    tx.execute_many(
        "DELETE FROM seats WHERE player = ? AND game = ?", [(player, game) for game in games]
    )


def moves_in(log: bytes) -> bytes:
    return log[:: LOG_ENTRY.size]


def ply_of(log: Log) -> int:
    return len(log.entries) // LOG_ENTRY.size


def played_by(db: Database, player: int, key: str) -> tuple[Game, Side]:
    game = find(db, key)
    if (side := game.side_of(player)) and not game.hosted:
        return game, side
    why = "only a worker plays in this game" if side else "you are not a player in this game"
    raise Refusal(ErrorCode.FORBIDDEN, why, game=key)


def already_over(game: Game) -> Refusal:
    return Refusal(ErrorCode.GAME_FINISHED, "the game is over", game=str(game.id))


def undecided_ply(tx: Transaction, game: Game) -> int:
    """Refuses a game that is over, even if only its last move is stored so far."""
    if game.result:
        raise already_over(game)
    position = Position.from_moves(moves_in(tx.read_log(game.id).entries), game.rules)
    if position.outcome:
        raise already_over(game)
    return position.ply


def forfeit(tx: Transaction, game: Game, loser: int) -> Outcome | None:
    """None if the game's last move is in, so that its own result stands."""
    with suppress(Refusal):
        undecided_ply(tx, game)
        return Outcome("o" if game.x_id == loser else "x", "forfeit")
    return None


def referee_of(info: GameInfo, log: bytes, lag_ms: int) -> Referee:
    """The game as its log leaves it, with no clock running."""
    opening = moves_in(log)[: info.opening_plies]
    referee = Referee(info.rules, info.clock, opening=opening, lag_ms=lag_ms)
    for move, spent_ms in LOG_ENTRY.iter_unpack(log[len(opening) * LOG_ENTRY.size :]):
        referee.record(move, spent_ms)
    return referee
