"""Test games, as a team asks for them and reads them. `test_leases` has them played.

They are no rows of `games`, so no list, rating or export can come to hold one.
"""

import re
from typing import NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Refusal, Side
from sttt_protocol import messages as m
from sttt_protocol.errors import quote
from sttt_protocol.levels import parse_level
from sttt_protocol.rules import other

from ...store.base import Database, Transaction
from ..games import reviews
from ..records import files, games
from ..routes import Caller, command, query
from . import reports, teams, versions, workers
from .teams import Team

MOST_WAITING = 3
KEPT_GAMES = 50
# A team's test games may have a third of one worker's time, and ten minutes of it at a stretch.
SHARE = 3
MOST_OWED_MS = 10 * 60_000 * (SHARE - 1)
_UPLOAD_KEPT_MS = 3_600_000
_PREFIX = "test-"


class TestGame(NamedTuple):
    id: int
    tournament: int
    player: int
    asked_at: int
    asked_by: str
    file: int
    file_name: str
    sha256: str
    version: int | None  # None for an upload
    against: str  # a house bot, or a version's number
    side: Side
    opening: bytes
    language: str | None  # one that it needs, once a worker has lacked it
    attempts: int
    ended: int
    problem: str | None
    report: bytes | None

    @property
    def name(self) -> str:
        return f"{_PREFIX}{self.id}"

    @property
    def opponent_version(self) -> int | None:
        return int(self.against) if self.against.isdigit() else None

    @property
    def opponent(self) -> str:
        return f"version {self.against}" if self.opponent_version else self.against


def where(db: Database, condition: str, *parameters: object) -> list[TestGame]:
    sql = f"SELECT {', '.join(TestGame._fields)} FROM test_games WHERE {condition}"
    return list(map(TestGame._make, db.rows(sql, *parameters)))


def _of_team(db: Database, team: Team, condition: str = "1 = 1", *more: object) -> list[TestGame]:
    """Newest first."""
    own = f"tournament = ? AND player = ? AND {condition} ORDER BY id DESC"
    return where(db, own, *team.key, *more)


def _named(db: Database, team: Team, name: str) -> TestGame:
    for game in _of_team(db, team, "id = ?", games.number(name.removeprefix(_PREFIX)) or 0):
        return game
    problem = f"there is no test game {quote(name)} among the team's latest {KEPT_GAMES}"
    raise Refusal(ErrorCode.NOT_FOUND, problem)


@command(m.TryBot)
def try_bot(tx: Transaction, caller: Caller, request: m.TryBot) -> m.TestGames:
    team = teams.locked(tx, request)
    teams.check_takes_part(tx, team)
    against, opening = _opponent(tx, team, request.against), bytes(request.opening)
    games.check_opening(request.opening, team.tournament.rules)
    earlier = _of_team(tx, team)
    for game in earlier:
        same = (game.version, game.against, game.opening) == (request.version, against, opening)
        if same and (game.file == request.upload or (game.version and not game.ended)):
            return _shown(tx, team, [game])
    bot = _bot(tx, team, request)
    _check_share(tx, team)
    side = request.side or (other(earlier[0].side) if earlier else "x")
    number = tx.insert(
        "INSERT INTO test_games (tournament, player, asked_at, asked_by, file, file_name, sha256, "
        "version, against, side, opening) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(*team.key, tx.now, team.by, bot.file, bot.file_name, bot.sha256),
        *(request.version, against, side, opening),
    )
    tx.execute("INSERT INTO test_turns (player) VALUES (?) ON CONFLICT DO NOTHING", team.player.id)
    playing = _playing(tx)
    waiting = [game for game in earlier if not game.ended and game.id not in playing]
    for game in waiting[MOST_WAITING - 1 :]:
        end(tx, game, problem=f"It was not played: {MOST_WAITING} newer test games were waiting.")
    for game in earlier[KEPT_GAMES - 1 :]:
        if game.ended:
            tx.execute("DELETE FROM test_games WHERE id = ?", game.id)
            reviews.forget(tx, -game.id)
    return _shown(tx, team, where(tx, "id = ?", number))


def _opponent(db: Database, team: Team, typed: str) -> str:
    against = typed.strip().lower()
    if re.fullmatch("[0-9]{1,7}", against):
        version = versions.numbered(db, team, int(against))
        versions.kept_file(version)
        if version.state == "failed":
            raise Refusal(ErrorCode.CONFLICT, f"version {version.number} failed, so it cannot play")
        return str(version.number)
    level = against.removeprefix("house:")
    try:
        parse_level(level)
    except ValueError as error:
        problem = f"{error}, or give the number of one of your versions"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem) from None
    return f"house:{level}"


def _bot(tx: Transaction, team: Team, request: m.TryBot) -> m.HandedIn:
    if request.version and request.upload is None:
        version = versions.numbered(tx, team, request.version)
        versions.kept_file(version)
        return version.handed_in
    if request.version or request.upload is None:
        raise Refusal(ErrorCode.BAD_MESSAGE, "give either an `upload` or a `version`")
    file = teams.upload(tx, team, request.upload)
    files.check_whole(file)
    # An upload lapses when it has not been touched for a while, and the queue may be longer.
    tx.execute("UPDATE files SET touched_at = ? WHERE id = ?", tx.now + _UPLOAD_KEPT_MS, file.id)
    sha256 = files.sha256(tx, file.id)
    return m.HandedIn(file=file.id, file_name=file.name, sha256=sha256, speaks=file.speaks)


def _check_share(db: Database, team: Team) -> None:
    repaid_at = db.value("SELECT repaid_at FROM test_turns WHERE player = ?", team.player.id) or 0
    if (wait_ms := repaid_at - db.now - MOST_OWED_MS) > 0:
        problem = "your team's test games have had their share of the workers' time for now"
        raise Refusal(ErrorCode.FORBIDDEN, f"{problem}: try again in {-(-wait_ms // 1000)} s")


def end(
    tx: Transaction,
    game: TestGame,
    *,
    report: m.BotReport | None = None,
    problem: str | None = None,
) -> None:
    tx.execute(
        "UPDATE test_games SET ended = 1, problem = ?, report = ? WHERE id = ?",
        *(problem and problem.replace("\0", ""), report and msgspec.msgpack.encode(report)),
        game.id,
    )
    if not where(tx, "ended = 0 AND file = ?", game.file):
        files.delete(tx, files.where(tx, "id = ? AND version IS NULL", game.file))


def _playing(db: Database) -> set[int]:
    return {worker.test_game or 0 for worker in workers.where(db, "test_game IS NOT NULL")}


@query(m.GetTestGames)
def get_test_games(db: Database, request: m.GetTestGames) -> m.TestGames:
    team = teams.of(db, request)
    if request.game is not None:
        return _shown(db, team, [_named(db, team, request.game)])
    shown = _shown(db, team, _of_team(db, team))
    for game in shown.games:
        game.problem = game.problem and game.problem.partition("\n")[0]
        game.report = game.report and reports.in_brief(game.report)
    return shown


def _shown(db: Database, team: Team, found: list[TestGame]) -> m.TestGames:
    playing = _playing(db)

    def shown(game: TestGame) -> m.TestGame:
        report = _report(game)
        ended, going = "finished" if report else "failed", game.id in playing
        return m.TestGame(
            game=game.name,
            asked_at=game.asked_at,
            by=game.asked_by,
            file_name=game.file_name,
            version=game.version,
            against=game.against,
            state=ended if game.ended else "playing" if going else "waiting",
            problem=game.problem,
            report=report,
        )

    others = "SELECT count(DISTINCT player) FROM test_games WHERE ended = 0 AND player != ?"
    return m.TestGames(list(map(shown, found)), workers.count(db), db.value(others, team.player.id))


def _report(game: TestGame) -> m.BotReport | None:
    return msgspec.msgpack.decode(game.report, type=m.BotReport) if game.report else None


@command(m.ReviewBotGame)
def review_bot_game(tx: Transaction, caller: Caller, request: m.ReviewBotGame) -> m.Review:
    tx.lock_only()
    team = teams.of(tx, request)
    if request.game.startswith(_PREFIX):
        game = _named(tx, team, request.game)
        report, key = _report(game), -game.id
    else:
        report = reports.of_game(tx, team, request.game)
        key = int(report.game)
    if not (report and report.record and report.record.moves):
        raise Refusal(ErrorCode.CONFLICT, "the game cannot be reviewed: no move was made in it")
    return reviews.ask(tx, key, report.record, team.player.id)
