"""`unlock`: a connection shows what it may see, beyond what its own player may."""

from contextlib import suppress

from sttt_protocol import Refusal
from sttt_protocol import messages as m

from ..services.records import people, players, rights
from ..services.records.visibility import Viewer
from ..store.base import Database
from .link import in_the_clear
from .session import Session


def unlock(session: Session, request: m.Unlock) -> None:
    """Later requests wait for it. A key that fits nothing is no error, since links go stale."""
    peer = session.link.peer

    def read(db: Database) -> Viewer:
        owners, held = {session.player}, session.rights
        for token in request.tokens:
            player = players.by_token(db, token)
            owners |= {player.id} if player else people.teams_of(db, token)
        if request.admin_token and not held:
            with suppress(Refusal):
                held = rights.sign_in(db, request.admin_token, peer.address, in_the_clear(peer))
        return Viewer(tuple(owners), tuple(request.codes), held)

    def adopt(_: m.Request, viewer: Viewer) -> None:
        session.viewer = viewer
        session.reply(request)

    session.look_up(request, read, adopt)
    session.wait_for_lookups()
