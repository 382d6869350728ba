"""A leased game. It is timed here, so neither the network nor the server costs a bot any time.

The moves go to the server as they come, in batches, and the game does not wait for that. The
deciding move goes with the ending, so that the server never holds a finished game as live.
"""

import signal
from contextlib import AsyncExitStack

import trio

from sttt_protocol import Side
from sttt_protocol import messages as m
from sttt_protocol.referee import Referee
from sttt_protocol.rules import SIDES

from ..bots.base import BotFailure, IllegalAnswer, OutOfTime, Player, Resigned, Seat
from ..bots.launcher import Launcher
from ..bots.resolve import resolve_player
from ..errors import ClientError
from ..local.game import LocalGame
from ..tasks import background_tasks
from .builds import BuildFailed, MissingTool
from .cache import BuildCache
from .diagnosis import explain_crash
from .lease import Lease, Unable, clip, clip_all
from .players import SandboxedPlayer
from .sandbox.box import Box

_REPORT_SECONDS = 0.1
_ENDED_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM)


async def play(lease: Lease, order: m.GameOrder, cache: BuildCache) -> None:
    referee = Referee(order.rules, order.clock, opening=order.opening, lag_ms=order.lag_ms)
    moves = _Moves(lease, referee)
    async with background_tasks() as tasks:
        tasks.start_soon(moves.keep_reporting)
        ending = await _build_and_play(lease, order, cache, referee)
    await lease.end_with(moves.unreported(ending))


async def play_test_game(lease: Lease, order: m.GameOrder, cache: BuildCache) -> None:
    """Nobody watches it, so it is reported whole. Its bot is unchecked, and may not build."""
    referee = Referee(order.rules, order.clock, opening=order.opening, lag_ms=order.lag_ms)
    report = m.ReportTestGame(lease=lease.key)
    try:
        report.ending = await _build_and_play(lease, order, cache, referee)
        report.moves, report.spent_ms = referee.moves[len(order.opening) :], referee.spent_ms
    except Unable as error:
        report.problem = clip(str(error.why))
        report.lacks = error.why.language if isinstance(error.why, MissingTool) else None
    await lease.end_with(report)


async def _build_and_play(
    lease: Lease, order: m.GameOrder, cache: BuildCache, referee: Referee
) -> m.GameEnding:
    bots = {"x": order.x, "o": order.o}
    players = {side: await _player(lease, bots[side], cache, order.allow_engine) for side in SIDES}
    output: dict[Side, list[str]] = {side: [] for side in SIDES}
    async with AsyncExitStack() as stack:
        seats: dict[Side, Seat] = {
            side: await stack.enter_async_context(players[side].seat()) for side in SIDES
        }
        loser, failure, waited_ms = await _play_out(LocalGame("1", referee, seats), output)
    for player in players.values():
        if isinstance(player, SandboxedPlayer):
            player.runs.raise_if_broken_down()
    forfeit = None
    if failure:
        if not (box := _box(players[loser])) and not isinstance(failure, OutOfTime):
            raise Unable(bots[loser], failure.problem)  # a house bot, which should never fail
        forfeit = _forfeit(loser, box, failure, referee, waited_ms)
        if forfeit.fault == "crash" and box and box.returncode in _ENDED_FROM_OUTSIDE:
            await trio.sleep(1)  # whatever is killing the worker may have reached the bot first
    x, o = (_usage(players[side], output[side]) for side in SIDES)
    return m.GameEnding(x=x, o=o, forfeit=forfeit)


async def _player(lease: Lease, bot: m.Contestant, cache: BuildCache, allow_engine: bool) -> Player:
    try:
        if bot.bot is None:
            level = (bot.house or "").removeprefix("house:")
            return resolve_player(f"house:{level}", Launcher())
        built = await cache.get(lease, bot.bot, allow_engine)
    except ClientError as error:
        if bot.bot and not isinstance(error, BuildFailed | MissingTool):
            raise
        raise Unable(bot, error) from None
    return SandboxedPlayer(bot.name, built, lambda: built.room.core)


async def _play_out(
    game: LocalGame, output: dict[Side, list[str]]
) -> tuple[Side, BotFailure | None, int]:
    """Who failed, how, and after how long. No clock runs until both bots have started."""
    try:
        for side in SIDES:
            await game.seats[side].prepare()
            await game.start(side, "opponent")  # so that no bot can favour a friend by name
        while not game.position.outcome:
            side = game.position.side
            try:
                await game.play_turn()
            finally:
                output[side].append(game.seats[side].take_output())
    except BotFailure as failure:
        return side, failure, game.waited_ms
    return side, None, 0


def _forfeit(
    side: Side, box: Box | None, failure: BotFailure, referee: Referee, waited_ms: int
) -> m.Forfeit:
    fault: m.Fault = "crash"
    problem = failure.problem
    if box and box.breach:
        fault, problem = "limit", box.breach
    elif isinstance(failure, OutOfTime):
        fault = "timeout"
        problem = f"its time ran out: it had {referee.left[side]} ms, and took over {waited_ms} ms"
    elif isinstance(failure, IllegalAnswer):
        fault = "illegal_move"
    elif isinstance(failure, Resigned):
        fault = "resign"
    elif crash := explain_crash(str(failure)):
        problem = crash
    sent = f"\nIt sent: {failure.sent}" if failure.sent and fault != "limit" else ""
    asked = referee.turn_started is not None
    when = f"At move {referee.position.ply + 1}" if asked else "Before the first move"
    words = f"{when}, {problem}{sent}"
    return m.Forfeit(side=side, fault=fault, words=clip(words), waited_ms=waited_ms)


def _box(player: Player) -> Box | None:
    return player.runs.last if isinstance(player, SandboxedPlayer) else None


def _usage(player: Player, output: list[str]) -> m.BotUsage:
    if not (box := _box(player)):
        return m.BotUsage(cpu_ms=0, memory_kb=0, stderr="")
    return m.BotUsage(
        cpu_ms=box.cpu_ms,
        memory_kb=box.memory_kb,
        stderr=clip(box.last_output.decode(errors="replace")),
        output=clip_all(output) if any(output) else [],
    )


class _Moves:
    def __init__(self, lease: Lease, referee: Referee) -> None:
        self._lease = lease
        self._referee = referee
        self._opening = self._reported = len(referee.moves)

    def unreported(self, ending: m.GameEnding | None = None) -> m.ReportMoves:
        referee, ply = self._referee, self._reported
        return m.ReportMoves(
            lease=self._lease.key,
            ply=ply,
            moves=referee.moves[ply:],
            spent_ms=referee.spent_ms[ply - self._opening :],
            ending=ending,
        )

    async def keep_reporting(self) -> None:
        while True:
            await trio.sleep(_REPORT_SECONDS)
            if (report := self.unreported()).moves and not self._referee.position.outcome:
                await self._lease.link.ask(report, m.Ok)
                self._reported += len(report.moves)
