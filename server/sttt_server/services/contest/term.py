"""What a teacher does in the course of a term: extensions, notices, and checking again."""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.spreadsheets import utc

from ...store.base import Database, Transaction
from .. import tournaments
from ..routes import Caller, command, query
from ..tournaments import Tournament
from . import teams, versions
from .versions import MOST_WAITING, Version

_PAGE = 500
_NOTE_LENGTH = 200


@command(m.ExtendDeadline)
def extend_deadline(tx: Transaction, caller: Caller, request: m.ExtendDeadline) -> None:
    tournament = teams.hosted(tx, request.tournament)
    team = teams.named(tx, tournament, request.team)
    if request.until is None:
        own = "tournament = ? AND player = ?"
        if not tx.execute(f"DELETE FROM extensions WHERE {own} RETURNING player", *team.key):
            raise Refusal(ErrorCode.NOT_FOUND, f"{team.player.label} has no extension")
        tournaments.note(
            tx, tournament, "end_extension", team.player.name, request.note, player=team.player.id
        )
        return
    teams.check_not_moved_on(tx, team)
    if request.until <= max(tx.now, tournament.deadline_at or 0):
        problem = "`until` must be in the future, and later than the deadline"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)
    tx.execute(
        "INSERT INTO extensions VALUES (?, ?, ?) "
        "ON CONFLICT (tournament, player) DO UPDATE SET until_at = excluded.until_at",
        *(*team.key, request.until),
    )
    who, until = team.player, f"until {utc(request.until)}"
    tournaments.note(
        tx, tournament, "extension", who.name, request.note, player=who.id, detail=until
    )


@command(m.PostNotice)
def post_notice(tx: Transaction, caller: Caller, request: m.PostNotice) -> None:
    tournament, text = teams.hosted(tx, request.tournament), (request.text or "").strip()
    tx.execute("DELETE FROM notices WHERE tournament = ?", tournament.id)
    if text:
        tx.execute("INSERT INTO notices VALUES (?, ?, ?)", tournament.id, tx.now, text)
    tournaments.note(
        tx, tournament, "notice", note=" ".join(text.split())[:_NOTE_LENGTH] or "taken down"
    )


def notice(db: Database, tournament: Tournament) -> str | None:
    text: str | None = db.value("SELECT text FROM notices WHERE tournament = ?", tournament.id)
    return text or None  # erasing empties one that names the erased


@command(m.CheckAgain)
def check_again(tx: Transaction, caller: Caller, request: m.CheckAgain) -> m.CheckingAgain:
    tournament = teams.hosted(tx, request.tournament)
    team = teams.named(tx, tournament, request.team) if request.team else None
    for later in tournaments.next_stages(tx, tournament):
        if later.hosted:
            problem = (
                f"{later.name} has taken over the versions of {tournament.name}: check them there"
            )
            raise Refusal(ErrorCode.CONFLICT, problem)
    only = f"AND player = {team.player.id:d}" if team else ""
    again = tx.execute(
        "UPDATE versions SET state = 'waiting', attempts = 0, words = '' "
        "WHERE state = 'failed' AND id IN (SELECT id FROM ("
        "SELECT id, row_number() OVER (PARTITION BY player ORDER BY number DESC) AS age "
        f"FROM versions WHERE tournament = ? {only} AND state != 'passed' AND file IS NOT NULL"
        ") AS latest WHERE age <= ?) RETURNING player",
        *(tournament.id, MOST_WAITING),
    )
    for (player,) in set(again):
        versions.count_pending(tx, tournament.id, player)
    if again:
        who, detail = team and team.player.id, f"failed versions: {len(again)}"
        tournaments.note(tx, tournament, "check_again", player=who, detail=detail)
    return m.CheckingAgain(len(again))


@query(m.GetSources)
def get_sources(db: Database, request: m.GetSources) -> m.Sources:
    tournament = teams.hosted(db, request.tournament)
    found = db.rows(
        "SELECT seed, player, name, version FROM entrants "
        "WHERE tournament = ? AND house = '' AND seed > ? ORDER BY seed LIMIT ?",
        *(tournament.id, request.cursor or 0, _PAGE),
    )
    sources = [_source(db, tournament, *row[1:]) for row in found]
    after = found[-1][0] if len(found) == _PAGE else None
    return m.Sources(sources, after, notice(db, tournament))


def _source(db: Database, tournament: Tournament, player: int, name: str, plays: int) -> m.Source:
    def latest(condition: str) -> Version | None:
        own = f"tournament = ? AND player = ? AND {condition} ORDER BY number DESC LIMIT 1"
        return next(iter(versions.where(db, own, tournament.id, player)), None)

    current, last = latest(f"number = {plays:d}"), latest("1 = 1")
    source = m.Source(name, current and current.shown, last and last.shown)
    source.extension = teams.extension(db, tournament.id, player)
    if late := latest(f"chosen = 1 AND number != {plays:d}"):
        source.next = late.number
    if last and source.latest and last.state == "failed":
        source.latest.words = versions.words_of(db, last).strip().partition("\n")[0][:_NOTE_LENGTH]
    return source
