"""Whose files a request is about, and whether its token may see them."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.messages.submissions import TeamRequest

from ...store.base import Database
from ..records import players
from ..records.players import Player
from ..tournaments import entries, rows
from ..tournaments.rows import Tournament


class Team(NamedTuple):
    tournament: Tournament
    player: Player

    @property
    def key(self) -> tuple[int, int]:
        return self.tournament.id, self.player.id


def is_admin_token(db: Database, token: str) -> bool:
    hashed = players.hash_token(token)
    return bool(db.row("SELECT 1 FROM admin_tokens WHERE token_hash = ?", hashed))


def hosted(db: Database, name: str) -> Tournament:
    tournament = rows.named(db, name)
    if not tournament.hosted:
        problem = f"{tournament.name} takes no hand-ins: its bots connect by themselves"
        raise Refusal(ErrorCode.CONFLICT, problem)
    return tournament


def of(db: Database, request: TeamRequest) -> Team:
    tournament = hosted(db, request.tournament)
    for player in players.where(db, "token_hash = ?", players.hash_token(request.token)):
        if (request.team or player.name).lower() != player.name.lower():
            raise Refusal(ErrorCode.FORBIDDEN, f"that token does not belong to {request.team}")
        if not player.registered:
            raise Refusal(ErrorCode.FORBIDDEN, "a guest cannot hand a bot in: register first")
        if players.ban_reason(db, player.name) is not None:
            raise Refusal(ErrorCode.FORBIDDEN, f"{player.name} is banned")
        return Team(tournament, player)
    if not is_admin_token(db, request.token):
        raise Refusal(
            ErrorCode.FORBIDDEN,
            "that token is no team's and not the host's: it is mistyped, reset, or of another kind",
        )
    if request.team is None:
        raise Refusal(ErrorCode.BAD_MESSAGE, "with the admin token, name the `team`")
    entrant = entries.find(db, tournament, request.team)
    if entrant.house or not entrant.player:
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.name} is not a team that hands bots in")
    return Team(tournament, entrant.player)


def is_frozen(tournament: Tournament, now: int) -> bool:
    return tournament.ended or now >= (tournament.deadline_at or now + 1)


def check_may_change(db: Database, team: Team) -> None:
    """Refuses a new version, or a change of version."""
    tournament, player = team
    entrant = rows.entrant(db, tournament, player.id)
    entries.check_may_join(tournament, player.name, True, entrant)
    if is_frozen(tournament, db.now):
        problem = f"the deadline of {tournament.name} has passed, so its versions are frozen"
        raise Refusal(ErrorCode.FORBIDDEN, problem)
