"""The tokens and connections of a team's members."""

from sttt_protocol import ErrorCode
from sttt_protocol import messages as m

from ...store.base import Transaction
from ..records import audit, people, players, rights
from ..records.people import Member
from . import login


def sign_out(tx: Transaction, member: Member, why: str) -> None:
    """Closes the team's connection if it was made with this member's token."""
    own = "id = ? AND session = (SELECT session FROM people WHERE people.id = ?)"
    for team in players.where(tx, own, member.player, member.person):
        login.dismiss(tx, team, ErrorCode.KICKED, why)


def reset_token(tx: Transaction, member: Member) -> m.Tokens:
    """The team's other members keep their tokens and connections."""
    for one in people.members(
        tx, "person = ? AND removed_by IS NULL AND in_team = 1", member.person
    ):
        [team] = players.where(tx, "id = ?", one.player)
        rights.check_may_let_in(tx, team)
        sign_out(tx, one, "the host has reset your token")
    audit.about(tx, "reset_member_token", team.id)
    called = member.name if tx.paired else member.called  # which may be an address
    return m.Tokens(tokens=[m.IssuedToken(team.name, people.issue_token(tx, member), called)])
