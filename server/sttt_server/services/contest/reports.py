"""What a team's bot used and wrote in each game. Only that team and the host may read it."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from sttt_protocol import ErrorCode, Refusal, Side
from sttt_protocol import messages as m
from sttt_protocol.errors import quote
from sttt_protocol.referee import Referee
from sttt_protocol.rules import SIDES, other

from ...store.base import Database, Transaction
from .. import tournaments
from ..games import history
from ..records import games
from ..records.games import Game
from ..routes import query
from . import teams
from .teams import Team
from .workers import Worker

# What a bot wrote is kept for a team's latest games of any kind, and for longer if it lost.
KEPT_TEXTS, KEPT_LOSSES = 500, 1000
_NO_LOSS, _FORFEIT, _ON_THE_BOARD = range(3)  # the column `loss`
_PAGE = 200
_FIGURES = ("moves", "charged_ms", "slowest_ms", "cpu_ms", "memory_kb", "fault")
_OUTCOMES = {
    "won": "result = CASE x_id WHEN player THEN 'x' ELSE 'o' END",
    "drawn": "result = 'draw'",
    "lost": f"loss != {_NO_LOSS}",
    "forfeited": f"loss = {_FORFEIT}",
}


def usage(
    side: Side, spent_ms: Sequence[int], opening_plies: int, end: m.GameEnding
) -> dict[str, Any]:
    """One side's part of an ending, as fields of a BotReport."""
    used = end.x if side == "x" else end.o
    spent = spent_ms[(SIDES.index(side) - opening_plies) % 2 :: 2]
    forfeit = end.forfeit if end.forfeit and end.forfeit.side == side else None
    waits = [*spent, forfeit.waited_ms if forfeit else 0]
    return {
        "moves": len(spent),
        "charged_ms": sum(waits),
        "slowest_ms": max(waits),
        "cpu_ms": used.cpu_ms,
        "memory_kb": used.memory_kb,
        "fault": forfeit and forfeit.fault,
        "forfeit": forfeit and forfeit.words.replace("\0", ""),
        "stderr": used.stderr.replace("\0", ""),
        "output": used.output,
    }


def store(tx: Transaction, worker: Worker, game: Game, referee: Referee, end: m.GameEnding) -> None:
    outcome = referee.position.outcome
    for side, player in zip(SIDES, (game.x_id, game.o_id), strict=True):
        row = usage(side, referee.spent_ms, game.opening_plies, end)
        beaten = outcome is not None and outcome.result == other(side)
        row |= {
            "tournament": worker.tournament,
            "game": game.id,
            "player": player,
            "took_ms": tx.now - worker.leased_at,
            "loss": _FORFEIT if row["fault"] else _ON_THE_BOARD if beaten else _NO_LOSS,
            "output": msgspec.msgpack.encode(row["output"]),
        }
        marks = ", ".join("?" * len(row))
        tx.execute(f"INSERT INTO bot_reports ({', '.join(row)}) VALUES ({marks})", *row.values())
        _drop_texts(tx, player, worker.tournament, _NO_LOSS)
        if row["loss"] != _NO_LOSS:
            _drop_texts(tx, player, worker.tournament, row["loss"])


def _drop_texts(tx: Transaction, player: int, tournament: int | None, loss: int) -> None:
    own = "player = ? AND tournament = ?"
    of_this_kind = f"{own} AND loss = {loss} AND stderr IS NOT NULL"
    counted, kept = (own, KEPT_TEXTS) if loss == _NO_LOSS else (of_this_kind, KEPT_LOSSES)
    tx.execute(
        f"UPDATE bot_reports SET stderr = NULL, forfeit = NULL, output = NULL WHERE {of_this_kind} "
        f"AND game <= (SELECT game FROM bot_reports WHERE {counted} "
        f"ORDER BY game DESC LIMIT 1 OFFSET {kept})",
        *(player, tournament) * 2,
    )


@query(m.GetBotReports)
def get_bot_reports(db: Database, request: m.GetBotReports) -> m.BotReports:
    team = teams.of(db, request)
    if request.game is not None:
        return m.BotReports([of_game(db, team, request.game)])
    wanted = [f"game < {request.cursor or 2**62:d}"]
    if request.version:
        wanted += [f"CASE x_id WHEN player THEN x_version ELSE o_version END = {request.version:d}"]
    # Somebody who is not in an unlisted event must not learn who is.
    if request.opponent and tournaments.entrant(db, team.tournament, team.player.id):
        opponent = tournaments.find_entrant(db, team.tournament, request.opponent)
        wanted += [f"{opponent.player_id:d} IN (x_id, o_id)"]
    if request.outcome:
        wanted += [_OUTCOMES[request.outcome]]
    found = _listed(db, team, " AND ".join(wanted))
    return m.BotReports(found, int(found[-1].game) if len(found) == _PAGE else None)


def of_game(db: Database, team: Team, name: str) -> m.BotReport:
    number = games.number(name) or 0
    for report in _listed(db, team, f"game = {number:d}"):
        [(forfeit, stderr, output)] = db.rows(
            "SELECT forfeit, stderr, output FROM bot_reports "
            "WHERE tournament = ? AND player = ? AND game = ?",
            *(*team.key, number),
        )
        game = games.by_id(db, number)
        return replace(
            report,
            forfeit=forfeit,
            stderr=stderr,
            output=output and msgspec.msgpack.decode(output),
            record=history.record_of(game, game.log or b""),
        )
    raise Refusal(ErrorCode.NOT_FOUND, f"{team.player.label} has no report of a game {quote(name)}")


def in_brief(report: m.BotReport) -> m.BotReport:
    """As a list has it."""
    return replace(report, forfeit=None, stderr=None, output=None, record=None)


def _listed(db: Database, team: Team, condition: str) -> list[m.BotReport]:
    found = db.rows(
        f"SELECT game, x_id, x, o, x_version, o_version, result, reason, {', '.join(_FIGURES)} "
        "FROM bot_reports JOIN games ON games.id = game WHERE bot_reports.tournament = ? "
        f"AND player = ? AND {condition} ORDER BY game DESC LIMIT ?",
        *(*team.key, _PAGE),
    )
    reports = []
    for number, x_id, x, o, x_version, o_version, result, reason, *figures in found:
        is_x = x_id == team.player.id
        reports.append(
            m.BotReport(
                game=str(number),
                version=x_version if is_x else o_version,
                side="x" if is_x else "o",
                opponent=o if is_x else x,
                result=result,
                reason=reason,
                **dict(zip(_FIGURES, figures, strict=True)),
            )
        )
    return reports
