"""Playing line by line: for a script on a pipe, or a person with a screen reader."""

import re
import sys
from collections.abc import AsyncIterator, Callable

import trio

from sttt_protocol import NotationError, format_move, parse_move
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES

from ..errors import ClientError
from ..sdk.game_view import GameView
from ..system import read_stdin
from ..words import clock_face, describe_result, rules_help, where_to_play
from . import plain
from .absence import describe_clock
from .alerts import Alerts
from .controller import Action, Controller
from .practice import TAKEN_BACK, Practice
from .review_page import summary

_COMMANDS = "Type a move such as e5, or: resign, draw, abort, accept, decline, board, help, quit."
_PRACTICE = "Against a house bot there are also hint and undo."
_HINT_SECONDS = 60  # the engine may have to be compiled first
_ACTIONS: dict[str, Action] = {
    "resign": m.Resign,
    "abort": m.Abort,
    "draw": m.OfferDraw,
    "claim": m.Claim,
}
_ANSWERS = {"accept": True, "yes": True, "y": True, "decline": False, "no": False, "n": False}
_COUNTDOWN = re.compile(r"\d+ (s|minutes|hours|days)\b")
_LONGEST_LINE = 4096


class PlayLines:
    """A script's lines wait until they can be used, and it plays one game, or one tournament."""

    def __init__(self, control: Controller, practice: Practice, alerts: Alerts) -> None:
        self._control, self._practice, self._alerts = control, practice, alerts
        self._game: GameView | None = None  # the one last reported
        self._scripted = not (sys.stdin and sys.stdin.isatty())
        self._changed = trio.Event()
        self._ended = trio.CancelScope()
        self._told: dict[str, object] = {}
        control.tell = plain.say

    def refresh(self) -> None:
        """Says what is new. Call it after each event."""
        control, game = self._control, self._control.game
        if self._is_new("dropped", control.dropped) and control.dropped:
            plain.say("The connection is lost. Reconnecting.")
        waiting = control.online and control.finding and not control.playing
        if game:
            self._report(game)
        if waiting and not control.tournament_over and not (game and game.taken_back):
            self._say_once("waiting", f"{control.waiting_for}\n{control.invitation}".strip())
        else:
            self._say_once("waiting", "")
        if (review := self._practice.reviewed) and self._is_new("review", review.record.game):
            plain.say(summary(review))
        if self._is_new("question", control.question) and control.question:
            plain.say(f"{control.question} Type accept or decline.")
        if control.online and not control.finding and not control.playing:
            if game is None:
                raise ClientError("the challenge was not accepted")
            if self._scripted and not game.taken_back:
                self._ended.cancel()
        if control.tournament_over:
            self._ended.cancel()
        self._changed.set()

    async def run(self) -> None:
        control = self._control
        with self._ended:
            async for line in _input_lines():
                self._alerts.saw_input()
                await self._wait_until(lambda: control.online and not control.busy)
                if line in ("quit", "q", "exit"):
                    return
                if line:
                    await self._obey(line)
            await self._wait_until(self._needs_input)
            plain.say("The input has ended.")

    def _needs_input(self) -> bool:
        """Not while a reply or a bot is on its way; but nobody is kept waiting for a stranger."""
        control = self._control
        if control.playing:
            return control.may_move
        return control.online and not control.busy and not control.against_bot

    async def _obey(self, line: str) -> None:
        control = self._control
        if line in ("help", "?"):
            rules = control.game.record.rules if control.game else control.plan.rules
            plain.say("\n".join([*rules_help(rules or "standard"), _COMMANDS]))
        elif line == "rematch":
            control.rematch()
        elif line == "next":
            self._practice.play_next_level()
        elif line in ("hint", "undo", "review") or line.split()[0] == "try":
            await self._practise(*line.split(maxsplit=1))
        elif line in _ANSWERS:
            await self._wait_until(lambda: bool(control.question) or control.may_move)
            if not control.question:
                plain.say("There is nothing to answer.")
            control.answer(_ANSWERS[line])
        elif line == "board":
            await self._wait_until(lambda: control.game is not None)
            plain.say(
                plain.diagram(control.game.position) if control.game else "There is no game yet."
            )
        elif line in _ACTIONS:
            await self._wait_until(lambda: control.online and control.playing)
            await self._wait_until(lambda: line != "claim" or control.may_claim)
            control.act(_ACTIONS[line])
        else:
            await self._move(line)

    async def _practise(self, command: str, number: str = "") -> None:
        control, practice = self._control, self._practice
        await self._wait_until(lambda: control.may_move)
        if command == "hint":
            practice.ask_for_hint()
            with trio.move_on_after(_HINT_SECONDS):
                await self._wait_until(lambda: practice.hint is not None or not practice.allowed)
        elif command == "undo":
            practice.take_back()
        elif command == "review":
            self._told.pop("review", None)
            practice.ask_for_review()
        elif not practice.may_review or not control.game:
            plain.say("Only a game that has ended can be tried again.")
        elif number in map(str, range(1, control.game.position.ply + 1)):
            practice.try_from(int(number))
        else:
            plain.say(f"Give the number of a move, from 1 to {control.game.position.ply}.")

    async def _move(self, line: str) -> None:
        try:
            move = parse_move(line)
        except NotationError as error:
            plain.say(f"{error}. For the commands, type help.")
            return
        await self._wait_until(lambda: self._control.may_move)
        self._control.move(move)

    async def _wait_until(self, ready: Callable[[], bool]) -> None:
        """Only a script waits: a person is told at once why something cannot be done."""
        while self._scripted and not ready():
            self._changed = trio.Event()
            await self._changed.wait()

    def _report(self, game: GameView) -> None:
        before, self._game = self._game, game
        if before and before.id != game.id and before.taken_back:
            plain.say(TAKEN_BACK)
        elif not before or before.id != game.id:
            plain.say(f"\n{plain.heading(game.labelled_record)}")
            plain.say(f"You are {str(game.side).upper()}. {_COMMANDS}")
            if self._practice.allowed:
                plain.say(_PRACTICE)
        if self._is_new("ply", (game.id, game.position.ply)):
            if game.last_move is not None:
                plain.say(plain.last_move_line(game))
            if game.my_turn:
                left_ms = game.time_left_ms(game.position.side)
                left = "" if left_ms is None else f" ({clock_face(left_ms)} left)"
                legal = " ".join(sorted(map(format_move, game.position.legal)))
                plain.say(f"\n{plain.diagram(game.position)}")
                plain.say(f"Your move, in {where_to_play(game.position)}{left}: {legal}")
        ratings = [f"{game.label(s)} {text}" for s in SIDES if (text := game.rating_text(s))]
        ratings_line = f"Ratings: {', '.join(ratings)}." if ratings else ""
        if game.live:
            if self._is_new("ratings", (game.id, ratings)) and ratings:
                plain.say(ratings_line)
            claim = " Type claim." * self._control.may_claim
            self._say_once("absence", self._control.absence.describe(game) + claim)
            self._say_once("clock", describe_clock(game))
        if not self._is_new("result", (game.id, game.record.result)) or game.taken_back:
            return
        if game.record.result:
            plain.say(f"\n{plain.diagram(game.position)}")
            plain.say(describe_result(game.labelled_record, game.side))
            if any(game.ratings.values()):
                plain.say(ratings_line)
            if not self._scripted and not self._control.plan.tournament:
                plain.say("Type review, rematch or quit.")
                if level := self._practice.next_level:
                    plain.say(f"Or type next, to play house:{level}.")

    def _say_once(self, topic: str, text: str) -> None:
        """A countdown is no news."""
        if self._is_new(topic, _COUNTDOWN.sub("", text)) and text:
            plain.say(text)

    def _is_new(self, topic: str, value: object) -> bool:
        before, self._told[topic] = self._told.get(topic), value
        return value != before


async def _input_lines() -> AsyncIterator[str]:
    """In lower case, without comments."""
    rest = b""
    while sys.stdin:
        data = await read_stdin(_LONGEST_LINE)
        *lines, rest = (rest + (data or b"\n")).replace(b"\r", b"\n").split(b"\n")
        if len(rest) > _LONGEST_LINE:
            raise ClientError(
                f"a line of input is over {_LONGEST_LINE} bytes: give one move a line"
            )
        for line in lines:
            yield line.decode("utf-8-sig", "replace").partition("#")[0].strip().lower()
        if not data:
            return
