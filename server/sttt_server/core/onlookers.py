"""Letting the host look while the disk is full.

A login is a write, so it waits with all the others. Meanwhile a connection with no name, as the
host's is, is welcomed without a row in the database, and may make any request that only reads.
When its login is stored at last, `greeting` has it connect again.
"""

from functools import partial

from sttt_protocol import messages as m

from ..services.records import rights
from ..services.routes import Caller
from ..store.base import Database
from . import greeting
from .link import in_the_clear
from .session import Session
from .state import State


class Onlookers:
    def __init__(self, state: State) -> None:
        self._state = state
        self._waiting: dict[Session, m.Hello] = {}

    def note(self, session: Session, hello: m.Hello) -> None:
        if not (hello.name or hello.display_name or hello.token):
            self._waiting[session] = hello

    def admit_if_disk_is_full(self) -> None:
        for session, hello in list(self._waiting.items()):
            if session.closed or session.player:
                del self._waiting[session]
            elif self._state.commits.disk_trouble:
                del self._waiting[session]
                check = partial(_rights, session, hello)
                session.look_up(hello, check, partial(self._welcome, session, hello))

    def _welcome(
        self, session: Session, hello: m.Hello, _: object, held: rights.Rights | None
    ) -> None:
        if not (session.closed or session.player):
            caller = Caller(-session.serial, 0)  # no player has such an id
            greeting.sign_in(self._state, session, hello, caller, held)
            session.resume()


def _rights(session: Session, hello: m.Hello, db: Database) -> rights.Rights | None:
    peer = session.link.peer
    if hello.admin_token is None:
        return None
    return rights.sign_in(db, hello.admin_token, peer.address, in_the_clear(peer))
