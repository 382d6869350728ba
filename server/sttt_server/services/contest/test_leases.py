"""Giving test games to workers, team by team in turn, and taking their results.

A test game is being played for as long as a worker's row names it. So one whose lease is lost is
waiting again, with nothing to put back.
"""

from sttt_protocol import GameRecord
from sttt_protocol import messages as m
from sttt_protocol.referee import Referee

from ...store.base import Database, Transaction
from .. import tournaments
from ..records import files, games
from ..routes import Caller, command
from . import judging, reports, teams, test_games, versions, workers
from .test_games import SHARE, TestGame
from .workers import Worker

MOST_ATTEMPTS = 3


def next_for(db: Database, asker: m.TakeWork) -> TestGame | None:
    """The oldest of the team that has gone longest without one. A team has one worker at most."""
    if not asker.sandbox:
        return None
    waiting = db.rows(
        "SELECT id, language FROM test_games JOIN test_turns USING (player) WHERE ended = 0 AND "
        "player NOT IN (SELECT player FROM workers JOIN test_games ON test_games.id = test_game) "
        "ORDER BY last_turn, id"
    )
    for number, language in waiting:
        if language is None or language in asker.languages:
            return test_games.where(db, "id = ?", number)[0]
    return None


def must_share(db: Database) -> bool:
    """Whether games are being played that test games may not simply go ahead of."""
    running = [one for one in tournaments.hosted(db) if one.status == "running"]
    return any(not one.traits.fitted or teams.is_frozen(one, db.now) for one in running)


def lease(tx: Transaction, worker: Worker, asker: m.TakeWork, game: TestGame) -> m.Work | None:
    teams.lock(tx, game.player)
    if not test_games.where(tx, "id = ? AND ended = 0", game.id):
        return None
    if not (bots := _bots(tx, game)):
        test_games.end(tx, game, problem="It was not played: its file is no longer kept.")
        return None
    if game.attempts >= MOST_ATTEMPTS:
        problem = f"{MOST_ATTEMPTS} workers began to play it, and none finished. Tell the host."
        test_games.end(tx, game, problem=problem)
        return None
    tx.execute("UPDATE test_games SET attempts = attempts + 1 WHERE id = ?", game.id)
    turn = tx.value("SELECT max(last_turn) FROM test_turns") + 1
    tx.execute("UPDATE test_turns SET last_turn = ? WHERE player = ?", turn, game.player)
    tournament = tournaments.numbered(tx, game.tournament)
    x, o = bots if game.side == "x" else bots[::-1]
    order = m.GameOrder(
        x=x,
        o=o,
        rules=tournament.rules,
        clock=games.read_clock(tournament.clock),
        opening=list(game.opening),
        lag_ms=tx.limits.lag_allowance_ms,
        allow_engine=bool(tournament.allow_engine),
    )
    key = workers.grant(tx, worker, tournament=tournament.id, test_game=game.id)
    return m.Work(key, test_game=order)


def _bots(db: Database, game: TestGame) -> list[m.Contestant] | None:
    """The team's and its opponent; None if a file has made room for newer ones."""
    own = "tournament = ? AND player = ? AND number = ? AND file IS NOT NULL"

    def version(number: int) -> m.HandedIn | None:
        found = versions.where(db, own, game.tournament, game.player, number)
        return found[0].handed_in if found else None

    def upload() -> m.HandedIn | None:
        for file in files.where(db, "id = ?", game.file):
            return m.HandedIn(
                file=file.id, file_name=file.name, sha256=game.sha256, speaks=file.speaks
            )
        return None

    bots = [m.Contestant(name="your bot", bot=version(game.version) if game.version else upload())]
    if game.opponent_version:
        bots.append(m.Contestant(name=game.opponent, bot=version(game.opponent_version)))
    else:
        bots.append(m.Contestant(name=game.opponent, house=game.against))
    return bots if all(bot.bot or bot.house for bot in bots) else None


def leased_files(db: Database, worker: Worker) -> list[int]:
    found = test_games.where(db, "id = ?", worker.test_game) if worker.test_game else []
    return [bot.bot.file for game in found for bot in _bots(db, game) or () if bot.bot]


@command(m.ReportTestGame)
def report_test_game(tx: Transaction, caller: Caller, request: m.ReportTestGame) -> None:
    tx.lock_only()
    leased = test_games.where(tx, "id = ?", workers.holder(tx, request.lease).test_game or 0)
    if not leased:
        raise workers.lease_ended()
    [game] = leased
    teams.lock(tx, game.player)
    worker = workers.holder(tx, request.lease)
    report = request.ending and _report(tx, game, request, request.ending)
    workers.end_lease(tx, worker)
    repaid_at = tx.value("SELECT repaid_at FROM test_turns WHERE player = ?", game.player)
    repaid_at = max(repaid_at, worker.leased_at) + SHARE * (tx.now - worker.leased_at)
    tx.execute("UPDATE test_turns SET repaid_at = ? WHERE player = ?", repaid_at, game.player)
    if report:
        test_games.end(tx, game, report=report)
    elif request.lacks in workers.languages(tx):
        tx.execute("UPDATE test_games SET language = ? WHERE id = ?", request.lacks, game.id)
    elif request.lacks:
        problem = f"No worker can build it: {request.problem}. Ask the host."
        test_games.end(tx, game, problem=problem)
    else:
        test_games.end(tx, game, problem=request.problem)


def _report(
    tx: Transaction, game: TestGame, played: m.ReportTestGame, end: m.GameEnding
) -> m.BotReport:
    tournament = tournaments.numbered(tx, game.tournament)
    clock, lag_ms = games.read_clock(tournament.clock), tx.limits.lag_allowance_ms
    referee = Referee(tournament.rules, clock, opening=game.opening, lag_ms=lag_ms)
    judging.play(referee, played, len(game.opening))
    outcome, crashed, fatal_wait_ms = judging.verdict(referee, end)
    own = f"version {game.version}" if game.version else game.file_name
    x, o = (own, game.opponent) if game.side == "x" else (game.opponent, own)
    record = GameRecord(
        game=game.name,
        x=x,
        o=o,
        rules=tournament.rules,
        clock=clock,
        moves=referee.moves,
        spent_ms=[0] * len(game.opening) + played.spent_ms,
        result=outcome.result,
        reason=outcome.reason,
        opening_plies=len(game.opening) or None,
        crashed=crashed,
        fatal_wait_ms=fatal_wait_ms,
    )
    return m.BotReport(
        game=game.name,
        version=game.version or 0,
        side=game.side,
        opponent=game.opponent,
        result=outcome.result,
        reason=outcome.reason,
        record=record,
        **reports.usage(game.side, played.spent_ms, len(game.opening), end),
    )
