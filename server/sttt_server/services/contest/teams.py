"""Whose files a request is about, who may see them, and until when they may change."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store import locks
from ...store.base import Database, Transaction
from .. import tournaments
from ..records import files, people, players
from ..records.players import Player
from ..tournaments import Tournament

# A helper hands in for a team, and does not read its files.
_HELPERS_MAY = (m.BeginUpload, m.UploadPart, m.HandIn, m.GetVersions, m.UseVersion)


class Team(NamedTuple):
    tournament: Tournament
    player: Player
    by: str = ""  # who acts for it, as the record says it
    staff: bool = False  # that is the host or a helper, whom no deadline binds

    @property
    def key(self) -> tuple[int, int]:
        return self.tournament.id, self.player.id

    def note(self, tx: Transaction, action: str, note: str) -> None:
        """Adds to the tournament's record."""
        tx.done_by = self.by
        try:
            who = self.player
            tournaments.note(tx, self.tournament, action, who.name, player=who.id, detail=note)
        finally:
            tx.done_by = ""


def is_admin_token(db: Database, token: str) -> bool:
    hashed = players.hash_token(token)
    return bool(db.row("SELECT 1 FROM admin_tokens WHERE token_hash = ?", hashed))


def hosted(db: Database, name: str) -> Tournament:
    tournament = tournaments.named(db, name)
    if not tournament.hosted:
        problem = f"{tournament.name} takes no hand-ins: its bots connect by themselves"
        raise Refusal(ErrorCode.CONFLICT, problem)
    return tournament


def of(db: Database, request: m.TeamRequest) -> Team:
    tournament = hosted(db, request.tournament)
    own = players.by_token(db, request.token)
    member = None if own else people.by_token(db, request.token, tournament.id)
    if player := players.by_id(db, member.player) if member else own:
        # A member may have been moved to another team since their client saved its name.
        if own and request.team and players.find(db, request.team) != player:
            raise Refusal(ErrorCode.FORBIDDEN, f"that token does not belong to {request.team}")
        if not player.registered:
            raise Refusal(ErrorCode.FORBIDDEN, "a guest cannot hand a bot in: register first")
        if players.ban_reason(db, player.name) is not None:
            raise Refusal(ErrorCode.FORBIDDEN, f"{player.label} is banned")
        return Team(tournament, player, member.in_the_record if member else "")
    by = _staff(db, tournament, request)
    if request.team is None:
        raise Refusal(ErrorCode.BAD_MESSAGE, "with the host's or a helper's token, name the `team`")
    return named(db, tournament, request.team)._replace(by=by, staff=True)


def locked(tx: Transaction, request: m.TeamRequest) -> Team:
    """As a job's first step. A stranger's request takes no lock at all."""
    tx.lock_only()
    team = of(tx, request)
    lock(tx, team.player.id)
    return team


def lock(tx: Transaction, player: int) -> None:
    """A team's uploads, drafts and test games."""
    tx.lock(locks.Lock("uploads", player))


def upload(db: Database, team: Team, number: int) -> files.File:
    for file in files.where(db, "tournament = ? AND player = ? AND id = ?", *team.key, number):
        return file
    raise Refusal(ErrorCode.NOT_FOUND, "that upload has lapsed, or newer ones replaced it")


def _staff(db: Database, tournament: Tournament, request: m.TeamRequest) -> str:
    if is_admin_token(db, request.token):
        return "host"
    sql = "SELECT name FROM helpers WHERE token_hash = ? AND tournament = ?"
    helper = db.value(sql, players.hash_token(request.token), tournament.id)
    if helper is None:
        raise Refusal(
            ErrorCode.FORBIDDEN,
            "that token is no team's and not the host's: it is mistyped, reset, or of another kind",
        )
    if not isinstance(request, _HELPERS_MAY):
        raise Refusal(ErrorCode.FORBIDDEN, "only the team and the host may read that")
    return f"helper {helper}"


def named(db: Database, tournament: Tournament, name: str) -> Team:
    entrant = tournaments.find_entrant(db, tournament, name)
    if entrant.house or not (player := players.by_id(db, entrant.player_id)):
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.label} is not a team that hands bots in")
    return Team(tournament, player)


def is_frozen(tournament: Tournament, now: int) -> bool:
    """For teams that have no extension."""
    return _why_frozen(tournament, now) is not None


def _why_frozen(tournament: Tournament, now: int) -> str | None:
    if tournament.deadline_at and now >= tournament.deadline_at:
        return f"the deadline of {tournament.name} has passed"
    if tournament.ended:
        return f"{tournament.name} is {tournament.status}"
    if tournament.time_is_up(now):
        return f"the time of {tournament.name} is up"
    if tournament.status != "open" and not tournament.traits.continuous:
        return f"{tournament.name} has started"
    return None


def extension(db: Database, tournament: int, player: int) -> int | None:
    """When the team's extension ends, or ended."""
    sql = "SELECT until_at FROM extensions WHERE tournament = ? AND player = ?"
    until: int | None = db.value(sql, tournament, player)
    return until


def _why_moved_on(db: Database, team: Team) -> str | None:
    """A later stage or a replay has taken its versions over, and would never see a new one here."""
    for later in tournaments.next_stages(db, team.tournament) if team.tournament.ended else ():
        if later.hosted and tournaments.entrant(db, later, team.player.id):
            return f"{team.player.label} has gone on from {team.tournament.name} to {later.name}"
    return None


def check_not_moved_on(db: Database, team: Team) -> None:
    if why := _why_moved_on(db, team):
        raise Refusal(ErrorCode.CONFLICT, f"{why}: do this there")


def why_closed(db: Database, team: Team) -> str | None:
    """Why the team itself cannot change its version now."""
    if why := _why_moved_on(db, team):
        return why
    if db.now < (extension(db, *team.key) or 0):
        return None
    return _why_frozen(team.tournament, db.now)


def check_takes_part(db: Database, team: Team) -> None:
    """Refuses an account that is not in the tournament, and may not enter it."""
    tournament, player = team.tournament, team.player
    entrant = tournaments.entrant(db, tournament, player.id)
    # A finished event still takes a late version, for a later stage or a replay.
    if not (tournament.status == "finished" and entrant and entrant.active):
        tournaments.check_may_join(tournament, player.name, True, entrant)


def check_may_change(db: Database, team: Team) -> None:
    """Refuses a new version, or a change of version."""
    check_takes_part(db, team)
    check_not_moved_on(db, team)
    if not team.staff and (why := why_closed(db, team)):
        raise Refusal(ErrorCode.FORBIDDEN, f"{why}, so its versions are frozen")
