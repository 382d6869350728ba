"""What a running bot tells its author: results on stdout, and all else on stderr."""

import json
import os
import sys
from typing import Literal

from sttt_protocol import format_move, format_position
from sttt_protocol.messages import EntryStatus, GameOver, TournamentOver, TournamentProgress

from ..bots.base import BotFailure, Player
from ..files import home
from ..sdk.plan import Plan, Score
from ..sdk.waiting import describe_wait
from ..text import printable
from ..words import describe_terms
from .seats import BotGame

Style = Literal["text", "json", "quiet"]

_KEPT_INPUTS = 100


class Report:
    """Warnings and failures are shown in every style."""

    def __init__(self, player: Player, style: Style) -> None:
        self._player = player
        self._style = style
        self._warned: set[str] = set()
        self._saved_inputs = 0
        self._awaited: object = None

    def note(self, text: str) -> None:
        if self._style != "quiet":
            print(printable(text), file=sys.stderr, flush=True)

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            print(printable(f"Warning: {text}"), file=sys.stderr, flush=True)

    def waiting(self, status: EntryStatus) -> None:
        """Said once for each thing that is awaited."""
        awaited = status.status, status.waiting_for, status.opponent, status.info.round
        if awaited != self._awaited and (text := describe_wait(status)):
            self.note(text)
        self._awaited = awaited

    def began(self, game: BotGame) -> None:
        state, player = game.view.record, self._player
        terms = describe_terms(state.rules, state.clock, state.rated)
        self.note(
            f"Game {state.game}: playing {game.side} against {game.view.opponent_label} ({terms})"
        )
        if warning := player.rules_warning(state.rules, "this game has"):
            self.warn(warning)

    def ended(self, game: BotGame, end: GameOver) -> None:
        verdict = {game.side: "won", "draw": "drew", "void": "void"}.get(end.result, "lost")
        reason = "crash" if end.crashed else end.reason
        text = f"Game {end.game}: {verdict} against {game.view.opponent_label} ({reason})"
        if rating := end.x_rating if game.side == "x" else end.o_rating:
            text += f", rating {rating.before:.0f} -> {rating.after:.0f}"
            text += f" +/-{2 * rating.deviation:.0f}"
        self._result(
            text,
            game=end.game,
            side=game.side,
            opponent=game.view.opponent,
            result=end.result,
            reason=end.reason,
            rating=rating.after if rating else None,
        )

    def failed(self, game: BotGame, failure: BotFailure) -> None:
        position = game.view.position
        lines = [
            f"{self._player.name} failed in game {game.view.id} "
            f"at move {position.ply + 1}, playing {game.side}: {failure}",
            "",
            str(position),
            "",
            f"Position: {format_position(position)}",
            f"Moves:    {' '.join(map(format_move, game.view.record.moves)) or 'none yet'}",
            f"Legal:    {position.legal}",
        ]
        if failure.input.strip() not in ("", format_position(position)):
            lines.append(self._save_input(failure.input))
        print(printable("\n".join(lines), keep="\n\t"), file=sys.stderr, flush=True)

    def standing(self, news: TournamentProgress | TournamentOver) -> None:
        if isinstance(news, TournamentProgress):
            when, rank = f"after round {news.round}", f"{news.rank} of {news.entrants}"
        elif news.removed:
            text = f"The host has taken you off the list of {news.tournament}."
            self._result(text, tournament=news.tournament, removed=True, finished=True)
            return
        else:
            when, rank = "was cancelled" if news.cancelled else "is over", str(news.rank)
        unranked = isinstance(news, TournamentOver) and news.unranked
        place = " before any game" if unranked else f": rank {rank}, points {news.points:g}"
        self._result(
            f"Tournament {news.tournament} {when}{place}",
            tournament=news.tournament,
            rank=news.rank,
            points=news.points,
            finished=isinstance(news, TournamentOver),
        )

    def total(self, score: Score) -> None:
        void = f", void {score.void}" if score.void else ""
        self.note(f"Won {score.wins}, drew {score.draws}, lost {score.losses}{void}.")

    def _result(self, text: str, **fields: object) -> None:
        if self._style != "quiet":
            print(json.dumps(fields) if self._style == "json" else printable(text), flush=True)

    def _save_input(self, text: str) -> str:
        """Old files are written over, so that a bot which runs for months cannot fill a disk."""
        self._saved_inputs += 1
        path = home() / "failures" / f"{os.getpid()}-{self._saved_inputs % _KEPT_INPUTS}.txt"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        except OSError as error:
            return f"Input:    not saved ({error.strerror})"
        return f"Input:    {path}"


def intention(plan: Plan) -> str:
    doing = []
    if plan.tournament:
        doing.append(f"joining the tournament {plan.tournament}")
    if plan.challenge:
        doing.append(f"challenging {plan.challenge}")
    if plan.seeks:
        where = f" in the room {plan.room}" if plan.room else ""
        doing.append(f"seeking {'rated ' if plan.rated else ''}games{where}")
    if plan.accept:
        doing.append("accepting challenges")
    return " and ".join(doing)
