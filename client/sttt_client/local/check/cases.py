"""The cases. Each raises BotFailure, raises NotApplicable, or returns a remark on its pass."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import trio

from sttt_protocol import Outcome, Rules, Side, format_clock
from sttt_protocol.rules import SIDES, other

from ...bots.base import BotFailure, OutOfTime
from ...bots.wire_host import Writer, write_frames
from ...tasks import first_error
from . import positions, writers
from .trial import Game, Trial

_OPENING = [40, 36, 4, 44, 76]
_BOARD_ENDINGS: dict[Rules, tuple[str, ...]] = {
    "standard": ("line", "five_boards", "no_moves"),
    "classic": ("line", "no_moves"),
    "majority": ("line", "majority", "no_moves"),
}
_MOST_WHOLE_GAMES = 8
_WHOLE_GAMES_SECONDS = 12


class NotApplicable(Exception):
    """Why a case cannot be put to this bot."""


class Case(NamedTuple):
    title: str
    play: Callable[[Trial], Awaitable[str | None]]
    advice: str
    essential: bool = False  # if it fails, every later case would
    wire_only: bool = False
    advisory: bool = False  # a bot can play without it, so a failure is only a warning
    write: Writer = writers.apart
    option: str = ""  # more advice, for somebody at a command line


async def _finish(trial: Trial, game: Game, outcome: Outcome | None = None) -> None:
    await game.finish(outcome)
    await trial.settle()


async def _first_move(trial: Trial) -> None:
    game = await trial.start("x")
    await game.play(turns=1)
    if game.resigned:
        raise trial.seat.failure("it resigned before its first move")


async def _short_game(trial: Trial) -> None:
    game = await trial.start("o")
    await game.play(turns=3)
    await _finish(trial, game)


async def _whole_game(trial: Trial, side: Side) -> str | None:
    game = await trial.start(side)
    await game.play()
    await _finish(trial, game)
    return None if game.position.outcome else f"cut short after {len(game.spent_ms)} of its moves"


async def _in_time(trial: Trial, *, second_try: bool = False) -> str:
    game = await trial.start("x", timed=True)
    try:
        await game.play()
    except OutOfTime:
        if second_try:
            raise
        # One stall may be the machine's fault.
        await game.finish(Outcome("o", "timeout"))
        if trial.host:
            await trial.host.end_program()
        return await _in_time(trial, second_try=True)
    clock = format_clock(trial.subject.judged_clock)
    remark = f"its slowest move took {max(game.spent_ms, default=0)} ms on {clock}"
    allowed_ms = trial.subject.player.contest_move_ms
    if allowed_ms and (slowest := max(game.spent_ms[1:], default=0)) > allowed_ms:
        remark += (
            f"; its contest allows {allowed_ms} ms after the first move, and it took {slowest}"
        )
    return f"{remark}, after one loss on time" if second_try else remark


async def _game_under_way(trial: Trial) -> None:
    if not trial.subject.takes_openings:
        raise NotApplicable("a bot of this kind follows each game from its first move")
    try:
        await (await trial.start_from(_OPENING)).play(turns=3)
    except BotFailure:
        trial.subject.takes_openings = False  # so that later cases test something else
        raise


async def _free_moves(trial: Trial) -> None:
    if trial.subject.takes_openings:
        for closed_by in ("x", "o", "draw"):
            game = await trial.start_from(
                positions.free_move(trial.subject.rule_sets[0], closed_by)
            )
            await game.play(turns=1)
            await _finish(trial, game)
    elif not any(game.free_moves for game in await _whole_games(trial, _had_free_moves)):
        raise NotApplicable("no free move came up in the time for this case")


def _had_free_moves(games: list[Game]) -> bool:
    return sum(game.free_moves for game in games) >= 5


async def _whole_games(trial: Trial, enough: Callable[[list[Game]], bool]) -> list[Game]:
    """For a bot that cannot be put into a position, and must be led there."""
    games: list[Game] = []
    deadline = trio.current_time() + _WHOLE_GAMES_SECONDS
    while len(games) < _MOST_WHOLE_GAMES and trio.current_time() < deadline and not enough(games):
        games.append(game := await trial.start(SIDES[len(games) % 2]))
        await game.play()
        await _finish(trial, game)
    return games


async def _board_endings(trial: Trial) -> str:
    if not trial.subject.takes_openings:
        reached = _endings(await _whole_games(trial, lambda games: len(_endings(games)) >= 3))
        if not reached:
            raise NotApplicable("no game came to its end in the time for this case")
        await _first_move(trial)
        return f"reached in whole games: {', '.join(sorted(reached))}"
    reasons: dict[str, Rules] = {}
    for rules in reversed(trial.subject.rule_sets):
        reasons |= dict.fromkeys(_BOARD_ENDINGS[rules], rules)
    for reason, rules in reasons.items():
        for bot_moves_last in (True, False):
            opening, reply = positions.forced_ending(rules, reason, bot_moves_last=bot_moves_last)
            game = await trial.start_from(opening, rules)
            await game.play(turns=1)
            if reply and not game.resigned:
                game.record(*reply)
            await _finish(trial, game)
    await _first_move(trial)
    return ", ".join(sorted(reasons))


def _endings(games: list[Game]) -> set[str]:
    return {
        {game.side: "a win", other(game.side): "a loss", "draw": "a draw"}[outcome.result]
        for game in games
        if (outcome := game.position.outcome) and outcome.result != "void"
    }


async def _early_endings(trial: Trial) -> None:
    for turns, outcome in (
        (1, Outcome("x", "resign")),
        (1, Outcome("x", "timeout")),
        (1, Outcome("o", "timeout")),
        (1, Outcome("draw", "agreement")),
        (0, Outcome("void", "aborted")),
    ):
        game = await trial.start("x")
        await game.play(turns)
        if outcome.result == "o" and not game.resigned:
            game.record(game.position.legal[0])
        await _finish(trial, game, outcome)
    await _first_move(trial)


async def _unknown_words(trial: Trial) -> None:
    game = await trial.start("o")
    await game.play(turns=2)
    await _finish(trial, game, Outcome("draw", "added_later"))


async def _several_games(trial: Trial) -> None:
    games = [await trial.start("x")]
    games += [await trial.start(side, alongside=True) for side in SIDES]
    trial.latest = None  # no one board is to blame
    try:
        async with trio.open_nursery() as nursery:
            for game in games:
                nursery.start_soon(game.play, 3)
    except BaseExceptionGroup as group:
        raise first_error(group) from None


async def _next_game(trial: Trial) -> None:
    game = await trial.start("x")
    await game.play(turns=2)
    await game.finish()
    if not await trial.settle():
        raise NotApplicable("it plays one game, so `sttt match` starts it afresh for each")
    await (await trial.start("o")).play(turns=2)


async def _dropped_connection(trial: Trial) -> None:
    host, seconds = trial.host, trial.subject.patience_ms / 1000
    assert host
    game = await trial.start("x")
    await game.play(turns=1)
    process = host.process
    trial.latest = None  # the board would not explain a failure here
    host.drop()
    with trio.move_on_after(seconds):
        await host.wait_until(lambda: host.hello)
    if host.hello is None:
        if process and process.exited.is_set():
            raise BotFailure(f"when its connection dropped, {process.how_it_ended()}")
        raise BotFailure(f"its connection dropped, and it was not back after {seconds:g} s")
    if host.hello.token != host.token:
        raise BotFailure("it came back without its token, so a server would take it for a stranger")
    await game.play(turns=2)


_FRAMING = (
    "TCP has no message boundaries. Keep a buffer: take 4 bytes of length, then exactly that "
    "many bytes, and leave the rest for the next frame."
)

CASES = (
    Case(
        "Starts",
        Trial.prepare,
        "A Python file defines choose_move(turn). A tcp: bot connects to STTT_SERVER, and sends "
        '{"type": "hello", "versions": [1]} and {"type": "seek"}, each as a 4-byte big-endian '
        "length and a msgpack map. `sttt new DIR` writes a bot that works.",
        essential=True,
    ),
    Case(
        "Makes a first move",
        _first_move,
        "Answer each turn with one of the legal moves. On stdout, end the line and flush it. On "
        "the wire, copy `game` and `ply` from `your_turn`, and expect frames to arrive joined.",
        essential=True,
    ),
    Case(
        "Plays a whole game as x",
        lambda trial: _whole_game(trial, "x"),
        "The cell of the last move names the board for the next one. Compare the bot's own idea "
        "of the position with the board above.",
    ),
    Case(
        "Plays a whole game as o",
        lambda trial: _whole_game(trial, "o"),
        "As o, the bot's first turn comes after the opponent's move, and is not free. Do not "
        "assume a side: it changes from game to game.",
    ),
    Case(
        "Moves in time",
        _in_time,
        "Read the time left on every turn, stop thinking a little before it is up, and load "
        "what is slow before the game.",
        option="If the bot is meant for another clock, give it as --clock.",
    ),
    Case(
        "Takes up a game that is under way",
        _game_under_way,
        "After a reconnect or a set opening, the bot has not seen the earlier moves arrive. Build "
        "the position from what the turn itself says.",
    ),
    Case(
        "Makes free moves",
        _free_moves,
        "A player sent to a board that is won or full may play in any open board, and in no "
        "closed one, even if that has empty cells.",
    ),
    Case(
        "Wins, loses and draws on the board",
        _board_endings,
        "Expect a turn with one legal move, a move that ends the game, and a drawn board.",
        option="Each rule set has its own endings; if the bot knows only one, give it as --rules.",
    ),
    Case(
        "Survives games that end early",
        _early_endings,
        "A game can end at any moment: by resignation, on time, by agreement, or with the result "
        "`void` before anybody has moved. Forget that game, and be ready for the next.",
    ),
    Case(
        "Reads frames that arrive in pieces",
        _short_game,
        _FRAMING,
        wire_only=True,
        write=writers.split,
    ),
    Case(
        "Reads frames that arrive joined", _short_game, _FRAMING, wire_only=True, write=write_frames
    ),
    Case(
        "Reads integers of any width",
        _short_game,
        "msgpack may write a small number in 1, 2, 3, 5 or 9 bytes. Read them all.",
        wire_only=True,
        write=writers.with_wide_integers,
    ),
    Case(
        "Ignores unknown fields",
        _short_game,
        "Later servers add fields. Look up those that you need by name, and skip the others.",
        wire_only=True,
        write=writers.with_unknown_fields,
    ),
    Case(
        "Ignores unknown types and reasons",
        _unknown_words,
        "Later servers add messages, and reasons for a game's end. Skip a message whose `type` "
        "you do not know, and go by `result` if you do not know the `reason`.",
        wire_only=True,
        write=writers.with_unknown_types,
    ),
    Case(
        "Plays several games at once",
        _several_games,
        "Turns of different games arrive mixed. Answer each with its own `game` and `ply`, and "
        "keep any state for each game apart.",
        wire_only=True,
    ),
    Case(
        "Plays again on the same connection",
        _next_game,
        "The next game has a new id, and may have the other side. Keep nothing from the last one.",
        wire_only=True,
    ),
    Case(
        "Comes back after a dropped connection",
        _dropped_connection,
        "On a real server, a network fault or a restart would cost the bot its games. Keep `token` "
        "from `welcome`. When the connection closes, connect again and send that token in `hello`: "
        "the server then repeats `game_state` and `your_turn`.",
        wire_only=True,
        advisory=True,
    ),
)
