"""What a team's bot used and wrote in each game. Only that team and the host may read it."""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.errors import quote
from sttt_protocol.referee import Referee
from sttt_protocol.rules import SIDES

from ...store.base import Database, Transaction
from ..records import games
from ..records.games import Game
from ..routes import query
from . import teams
from .workers import Worker

KEPT_TEXTS = 1000  # a team's latest forfeits, and as many other games; the figures all stay
_PAGE = 200
_FIGURES = ("moves", "charged_ms", "slowest_ms", "cpu_ms", "memory_kb", "fault")


def store(tx: Transaction, worker: Worker, game: Game, referee: Referee, end: m.GameEnding) -> None:
    for index, (player, usage) in enumerate(((game.x_id, end.x), (game.o_id, end.o))):
        spent = referee.spent_ms[(index - game.opening_plies) % 2 :: 2]
        forfeit = end.forfeit if end.forfeit and end.forfeit.side == SIDES[index] else None
        waits = [*spent, forfeit.waited_ms if forfeit else 0]
        tx.execute(
            "INSERT INTO bot_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(worker.tournament, game.id, player, len(spent), sum(waits), max(waits)),
            *(usage.cpu_ms, usage.memory_kb, tx.now - worker.leased_at, forfeit is not None),
            *((forfeit.fault, forfeit.words.replace("\0", "")) if forfeit else (None, None)),
            usage.stderr.replace("\0", ""),
        )
        own = "player = ? AND tournament = ?"
        tx.execute(
            f"UPDATE bot_reports SET stderr = NULL, forfeit = NULL WHERE {own} AND game = "
            f"(SELECT game FROM bot_reports WHERE {own} AND forfeited = ? AND stderr IS NOT NULL "
            f"ORDER BY game DESC LIMIT 1 OFFSET {KEPT_TEXTS})",
            *(player, worker.tournament) * 2,
            forfeit is not None,
        )


@query(m.GetBotReports)
def get_bot_reports(db: Database, request: m.GetBotReports) -> m.BotReports:
    team = teams.of(db, request)
    fields: tuple[str, ...] = _FIGURES
    if request.game is None:
        which, game = "game < ?", request.cursor or 2**62
    else:
        which, game = "game = ?", games.number(request.game) or 0
        fields += ("forfeit", "stderr")
    found = db.rows(
        f"SELECT game, x_id, x, o, x_version, o_version, result, reason, {', '.join(fields)} "
        "FROM bot_reports JOIN games ON games.id = game "
        f"WHERE bot_reports.tournament = ? AND player = ? AND {which} ORDER BY game DESC LIMIT ?",
        *(*team.key, game, _PAGE),
    )
    if request.game is not None and not found:
        problem = f"{team.player.name} has no report of a game {quote(request.game)}"
        raise Refusal(ErrorCode.NOT_FOUND, problem)
    reports = []
    for number, x_id, x, o, x_version, o_version, result, reason, *values in found:
        is_x = x_id == team.player.id
        reports.append(
            m.BotReport(
                game=str(number),
                version=x_version if is_x else o_version,
                side="x" if is_x else "o",
                opponent=o if is_x else x,
                result=result,
                reason=reason,
                **dict(zip(fields, values, strict=True)),
            )
        )
    return m.BotReports(reports, found[-1][0] if len(found) == _PAGE else None)
