"""The live games that concern this node, and their clocks. It knows players only by number.

A game here shows only what is committed. `move` judges a move and queues it, changing nothing;
`publish` plays and announces it once its batch is durable. So a failed commit needs no undoing,
and a game has at most one move on its way.

A flag falls only on the node that is the mover's home, and never while a move that arrived in time
is waiting to be judged or stored. A game's alarm is never later than its deadline, but may be
earlier: most moves push the deadline back and leave the heap alone.

Screens count down from the last move. Whenever a clock does anything else, they are sent `clocks`.
"""

import heapq
from collections.abc import Callable
from functools import partial
from typing import Literal

import structlog
from msgspec.structs import replace

from sttt_protocol import ErrorCode, Outcome, Refusal, serving
from sttt_protocol.codec import encode
from sttt_protocol.messages import Clocks, GameState, Limits, Move
from sttt_protocol.referee import FlagFell
from sttt_protocol.rules import SIDES

from ..services.games import ending
from ..services.records.games import referee_of
from ..store.base import LOG_ENTRY, Batch
from ..store.notices import GameEnded, MoveMade, Renamed, Snapshot
from .clock import SteadyClock
from .commits import Commits
from .link import When
from .presence import Presence
from .watching import Watching

NEVER = 2**62
BUSY_BATCH = 16  # from this many moves on, a mover's own `moved` may wait for its next turn
# The ticket of a move that is queued, or why it is not.
Verdict = int | Literal["unknown", "repeat", "wait"]
# Told whether a move was stored, before it is announced. If it was not, judge it again.
Settled = Callable[[Move, bool], None]
SECOND_TRY_MS = 1000
DRIFT_MS = 300  # a screen's clock is put right once it may be this far out
log = structlog.get_logger()


class LiveGame:
    __slots__ = ("alarm", "ending", "info", "key", "players", "referee", "timed_here", "waiting")

    def __init__(self, snapshot: Snapshot, lag_ms: int) -> None:
        self.info = info = snapshot.info
        self.key = str(info.id)
        self.players = (info.x_id, info.o_id)
        self.referee = referee_of(info, snapshot.log, lag_ms)
        self.timed_here = (False, False)  # for each side, whether this node is its home
        self.waiting = 0  # moves that have arrived and are yet to be judged
        self.ending = False  # its result is being stored
        self.alarm = NEVER

    def state(self, player: int, now: int) -> GameState:
        info = self.info
        side = SIDES[self.players.index(player)] if player in self.players else None
        state = serving.game_state(self.key, self.referee, info.x, info.o, side, now)
        state.rated, state.tournament = info.rated, info.tournament
        state.opening_plies, state.labels = info.opening_plies, info.labels
        state.clock_waits_ms = self.clock_waits_ms(now)
        state.continues = str(info.continues) if info.continues else None
        return state

    def clock_waits_ms(self, now: int) -> int | None:
        started = self.referee.turn_started
        return started - now if started is not None and started > now else None


class LiveGames:
    def __init__(
        self,
        limits: Limits,
        clock: SteadyClock,
        commits: Commits,
        presence: Presence,
        watching: Watching,
    ) -> None:
        self._limits, self._clock, self._commits = limits, clock, commits
        self._presence, self._watching = presence, watching
        self.finished = 0  # for the metrics
        self._stalled_ms = clock.real_ms - clock.now  # in all, when screens were last told
        self.forget_all()

    def forget_all(self) -> None:
        self.by_key: dict[str, LiveGame] = {}
        self._by_handle: dict[str, set[LiveGame]] = {}  # so that a rename need not read them all
        self._storing: dict[int, tuple[LiveGame, Move, Settled]] = {}  # by the game's id
        self._alarms: list[tuple[int, str]] = []
        self._turns_begun: list[LiveGame] = []  # their clocks are yet to start
        self._just_left: set[int] = set()  # of those below: their clocks are yet to be held
        self._returning: dict[int, int] = {}  # players cut off by an outage: when their wait ends
        self._clocks_changed: set[LiveGame] = set()  # screens are yet to be told

    def open(self, snapshot: Snapshot) -> LiveGame:
        """Learns of a game, or of its players' new homes."""
        now, node = self._clock.now, self._commits.node
        game = self.by_key.get(str(snapshot.info.id))
        if game is None:
            game = LiveGame(snapshot, self._limits.lag_allowance_ms)
            self.by_key[game.key] = game
            for handle in (game.info.x, game.info.o):
                self._by_handle.setdefault(handle, set()).add(game)
            if not snapshot.fresh:
                game.referee.start_turn(now - snapshot.turn_ms)
        mover = game.referee.position.ply & 1
        was_timed_here = game.timed_here[mover]
        game.timed_here = (snapshot.homes[0] == node, snapshot.homes[1] == node)
        if snapshot.fresh:
            for player in game.players:
                self._presence.send(player, encode(game.state(player, now)))
            self._begin_turn(game, b"")
        elif game.timed_here[mover] and not was_timed_here:
            if outcome := game.referee.position.outcome:
                self._conclude(game, outcome)
            else:
                self._reset_clock(game, now - snapshot.used_ms)
        self._mirror_other_homes(game, snapshot)
        return game

    def _mirror_other_homes(self, game: LiveGame, snapshot: Snapshot) -> None:
        """Shows the clocks that other nodes run as they stand there."""
        now, referee = self._clock.now, game.referee
        for player, here, wait_ms in zip(
            game.players, game.timed_here, snapshot.waits_ms, strict=True
        ):
            if wait_ms and not here:
                self._returning[player] = now + wait_ms
            elif not here:
                self._returning.pop(player, None)
        mover, started = referee.position.ply & 1, referee.turn_started
        if (
            game.timed_here[mover]
            or started is None
            or len(snapshot.log) != referee.position.ply * LOG_ENTRY.size
        ):
            return
        since = now + snapshot.waits_ms[mover] - snapshot.turn_ms
        if abs(since - started) > DRIFT_MS:
            self._reset_clock(game, since)

    def rename(self, notice: Renamed) -> None:
        for game in self._by_handle.pop(notice.former, ()):
            self._by_handle.setdefault(notice.handle, set()).add(game)
            if game.info.x == notice.former:
                game.info = replace(game.info, x=notice.handle, x_label=notice.label)
            if game.info.o == notice.former:
                game.info = replace(game.info, o=notice.handle, o_label=notice.label)

    def resume(self, player: int, snapshots: list[Snapshot]) -> None:
        """Shows a returning player its games."""
        now = self._clock.now
        self._returning.pop(player, None)
        for game in map(self.open, snapshots):
            position = game.referee.position
            to_move = game.players[position.ply & 1] == player and not position.outcome
            if to_move and (game.referee.turn_started or 0) > now:
                self._reset_clock(game, now)
            self._presence.send(player, encode(state := game.state(player, now)))
            if to_move:
                self._presence.send(
                    player, encode(serving.your_turn(game.key, game.referee, state.time_left))
                )

    def wait_for_return(self, players: set[int]) -> None:
        """Holds the clocks of players who are away through no fault of their own."""
        self._returning |= dict.fromkeys(players, self._clock.now + self._limits.return_ms)
        self._just_left |= players

    def move(self, player: int, request: Move, arrived: int, settled: Settled | None) -> Verdict:
        """Judges a move, and queues it if it is legal. Raises Refusal.

        Without `settled` it is not queued: the player's earlier request may yet end the game.
        """
        game = self.by_key.get(request.game)
        if game is None or player not in game.players:
            return "unknown"
        side = SIDES[player != game.players[0]]
        referee, ply, number = game.referee, request.ply, game.info.id
        if ply < referee.position.ply and referee.is_repeat(side, ply, request.move):
            return "repeat"
        if number in self._storing or game.ending or not settled:
            return "wait"
        mover = referee.position.ply & 1
        try:
            # Only the mover's own message may bring its flag down: a timely one may be waiting.
            spent_ms = referee.judge(side, ply, request.move, arrived * (side == SIDES[mover]))
        except FlagFell:
            if not game.timed_here[mover]:
                raise Refusal(ErrorCode.NOT_YOUR_TURN, "wait for `your_turn`") from None
            self._conclude(game, referee.timeout())
            return "wait"
        self._storing[number] = (game, request, settled)
        return self._commits.add_move((number, ply, request.move, spent_ms))

    def count_waiting(self, key: str, change: int) -> None:
        """Keeps the flag up while a move waits to be judged again."""
        if game := self.by_key.get(key):
            game.waiting += change

    def publish(self, batch: Batch) -> None:
        conflicts = batch.conflicts
        echo: When = "soon" if len(batch.moves) >= BUSY_BATCH else "now"
        for number, _, move, spent_ms in batch.moves:
            game, request, settled = self._storing.pop(number)
            if number in conflicts:
                settled(request, False)
                continue
            if request.id is not None:
                settled(request, True)
            try:
                self._play(game, move, spent_ms, echo)
            except Exception as error:
                self._fail(game, error)

    def hear(self, notice: MoveMade) -> None:
        """A move that another node stored."""
        game = self.by_key.get(str(notice.game))
        if game and game.referee.position.ply == notice.ply:
            self._play(game, notice.move, notice.spent_ms, "now")

    def _play(self, game: LiveGame, move: int, spent_ms: int, echo: When) -> None:
        referee = game.referee
        referee.record(move, spent_ms)
        moved = encode(serving.moved(game.key, referee))
        self._begin_turn(game, moved)
        self._presence.send(game.players[~referee.position.ply & 1], moved, echo)
        if game.key in self._watching.audiences:
            self._watching.send(game.key, moved)

    def _begin_turn(self, game: LiveGame, frames: bytes) -> None:
        """Sends `frames` to the side to move, and its turn with it if the game goes on."""
        referee = game.referee
        position = referee.position
        if position.outcome is None:
            self._turns_begun.append(game)
            frames += encode(serving.your_turn(game.key, referee, referee.left))
        elif game.timed_here[~position.ply & 1]:
            self._conclude(game, position.outcome)
        elif any(game.timed_here):  # the last mover's node stores the result, unless it dies first
            self._set_alarm(game, self._clock.now + SECOND_TRY_MS)
        self._presence.send(game.players[position.ply & 1], frames)

    def start_clocks(self) -> None:
        """Called when the turns have been written out, so that nobody pays for the writing."""
        now = self._clock.now
        for game in self._turns_begun:
            if self._returning or now + game.referee.allowed_ms < game.alarm:
                self._run_clock(game, now)
            else:
                game.referee.start_turn(now)
        self._turns_begun.clear()
        if self._just_left:  # once for all of them: thousands may leave in one turn
            for game in self.by_key.values():
                if game.players[game.referee.position.ply & 1] in self._just_left:
                    self._run_clock(game, now)
            self._just_left.clear()
        while self._clocks_changed:
            self._tell_clocks(self._clocks_changed.pop())

    def _tell_clocks(self, game: LiveGame) -> None:
        referee, now = game.referee, self._clock.now
        people = [player for player in game.players if self._presence.is_person(player)]
        if game.key in self.by_key and (people or game.key in self._watching.audiences):
            left, waits_ms = referee.time_left(now), game.clock_waits_ms(now)
            frame = encode(Clocks(game.key, referee.position.ply, left, waits_ms))
            for player in people:
                self._presence.send(player, frame)
            self._watching.send(game.key, frame)

    def _reset_clock(self, game: LiveGame, since: int) -> None:
        self._run_clock(game, since)
        self._clocks_changed.add(game)

    def _run_clock(self, game: LiveGame, since: int) -> None:
        referee = game.referee
        since = max(since, self._returning.get(game.players[referee.position.ply & 1], since))
        referee.start_turn(since)
        if since > self._clock.now:
            self._clocks_changed.add(game)
        self._set_alarm(game, since + referee.allowed_ms)

    def _set_alarm(self, game: LiveGame, when: int) -> None:
        if when < game.alarm:
            game.alarm = when
            heapq.heappush(self._alarms, (when, game.key))

    def check_flags(self) -> None:
        """Called when all that has arrived has been read."""
        alarms, now = self._alarms, self._clock.now
        while alarms and alarms[0][0] < now:
            when, key = heapq.heappop(alarms)
            game = self.by_key.get(key)
            if game is None or game.alarm != when:
                continue
            game.alarm = NEVER
            referee = game.referee
            deadline = referee.deadline
            if outcome := referee.position.outcome:
                if any(game.timed_here) and not game.ending:
                    self._conclude(game, outcome)
            elif deadline is None:
                continue
            elif deadline >= now or game.info.id in self._storing or game.waiting or game.ending:
                self._set_alarm(game, max(deadline, now))
            elif game.timed_here[referee.position.ply & 1]:
                self._conclude(game, referee.timeout())

    def _conclude(self, game: LiveGame, outcome: Outcome) -> None:
        """Stores the result. If the job finds that the game has moved on, it is played on."""

        def done(_: None) -> None:
            game.ending = False

        def failed(error: Exception) -> None:
            if not isinstance(error, Refusal):
                self._fail(game, error)

        game.ending = True
        ply = game.referee.position.ply
        job = partial(ending.conclude, info=game.info, ply=ply, outcome=outcome)
        self._commits.submit(job, done, failed)

    def _fail(self, game: LiveGame, error: Exception) -> None:
        """A fault of ours inside one game voids that game, and no other."""
        log.error("game_failed", game=game.key, exc_info=error)
        game.ending = True
        void = Outcome("void", "server_error")
        self._commits.submit(partial(ending.conclude, info=game.info, ply=None, outcome=void))

    def end(self, notice: GameEnded) -> None:
        if game := self.by_key.pop(str(notice.game), None):
            for handle in {game.info.x, game.info.o}:
                self._by_handle[handle].remove(game)
                if not self._by_handle[handle]:
                    del self._by_handle[handle]
            for player in game.players:
                self._presence.send_result(player, notice.game, notice.frame)
            self._watching.end(game.key, notice.frame)
            self.finished += 1

    def playing_here(self) -> set[int]:
        games = self.by_key.values()
        return {game.players[side] for game in games for side in (0, 1) if game.timed_here[side]}

    def tell_of_stalls(self) -> None:
        """The steady clock stands still in a stall, while the clocks on screens run on."""
        stalled_ms = self._clock.real_ms - self._clock.now
        if stalled_ms - self._stalled_ms > DRIFT_MS:
            self._stalled_ms = stalled_ms
            people, watched = self._presence.people(), self._watching.audiences
            self._clocks_changed.update(
                game
                for key, game in self.by_key.items()
                if key in watched or not people.isdisjoint(game.players)
            )

    def tidy(self) -> None:
        self._returning = {who: at for who, at in self._returning.items() if at > self._clock.now}
        if len(self._alarms) > 2 * len(self.by_key) + 1000:
            self._alarms = sorted((game.alarm, key) for key, game in self.by_key.items())
