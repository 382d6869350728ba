"""A session's beginning and end: `hello`, `welcome`, and logging out.

The session is paused until its login has committed. It then hears, in this order, `welcome`, the
results that it missed, its live games, and whatever the login posted. Only then are the requests
behind its `hello` read, so that no reply can overtake those.
"""

from functools import partial
from typing import Any

import structlog
from msgspec.structs import replace

from sttt_protocol import ErrorCode, Refusal, codec, serving
from sttt_protocol import messages as m

from ..domain.display_names import on_one_screen
from ..services.accounts import login
from ..services.records.players import Player
from ..services.records.rights import Rights
from ..services.routes import Caller
from .link import in_the_clear
from .presence import Client
from .session import Session
from .state import State

FEATURES = [
    "challenges",
    "claims",
    "display_names",
    "disputes",
    "draws",
    "hand_ins",
    "history",
    "openings",
    "ratings",
    "reviews",
    "stages",
    "tournaments",
    "unlock",
    "websocket",
]
log = structlog.get_logger()


def greet(state: State, session: Session, fields: dict[str, Any]) -> m.Hello:
    peer = session.link.peer
    hello = serving.read_hello(fields)
    if state.commits.cut_off:
        raise Refusal(ErrorCode.SHUTTING_DOWN, "this node cannot reach its database")
    rates, token = state.rates, hello.token
    if refusal := rates.login(peer.address, token) if token else rates.new_guest(peer.address):
        raise refusal

    def failed(error: Exception) -> None:
        # Tokens are too long to guess, so a right one is let in whatever its neighbours send.
        if isinstance(error, Refusal) and error.code == ErrorCode.BAD_TOKEN:
            if too_many := state.rates.failed_login(peer.address):
                error = too_many
            else:
                log.info("login_failed", address=peer.address)
        session.fail(hello, error)

    session.pause()
    peer.expect("hello", False)
    arrival = login.Arrival(
        session.serial,
        peer.address,
        in_the_clear(peer),
        peer.has_hung_up(),
        state.settings.single_user,
    )
    job = partial(login.log_in, hello=hello, arrival=arrival)
    state.commits.submit(job, partial(_welcome, state, session, hello), failed)
    return hello


def _welcome(state: State, session: Session, hello: m.Hello, entry: login.Login) -> None:
    player, presence = entry.player, state.presence
    presence.replace(player.id)
    caller = Caller(player.id, player.session or 0)
    if session.only_looks:
        session.refuse(Refusal(ErrorCode.SHUTTING_DOWN, "the disk has room again: connect again"))
    if session.closed:
        for snapshot in entry.live:
            state.games.open(snapshot)
        state.commits.submit(partial(login.log_out, caller=caller))
        return
    sign_in(state, session, hello, caller, entry.rights, player, entry.token)
    for game_over in entry.ended:
        presence.send_result(player.id, int(game_over.game), codec.encode(game_over))
    state.games.resume(player.id, entry.live)
    state.commits.after_publishing(session.resume)


def sign_in(
    state: State,
    session: Session,
    hello: m.Hello,
    caller: Caller,
    rights: Rights | None,
    player: Player | None = None,
    token: str = "",
) -> None:
    """Sends `welcome`. There is no `player` for one of the `onlookers`."""
    session.sign_in(caller, rights)
    in_drain_at = state.clock.real_ms if state.commits.draining else None
    registered, admin, human = bool(player and player.registered), bool(rights), bool(hello.human)
    state.presence.arrive(
        Client(session.link, caller, admin, registered, session.refuse, in_drain_at, human)
    )
    version = max(set(hello.versions) & set(codec.VERSIONS))
    limits = replace(state.settings.limits, frame_bytes=session.frame_bytes)
    welcome = m.Welcome(version, player.name if player else "onlooker", token, limits, FEATURES)
    welcome.registered, welcome.admin = registered, admin
    if rights:
        welcome.helps = rights.helper.tournament if rights.helper else None
        welcome.paired = rights.paired
    if player:
        welcome.player_id = player.id
        welcome.labels = (
            on_one_screen({player.name: player.label}) if player.label != player.name else {}
        )
    session.reply(hello, welcome)


def part(state: State, session: Session) -> None:
    """A player who leaves a node that is stopping or has lost its database is not to blame."""
    if session.player:
        state.watching.leave(session.link)
        state.presence.leave(session.player)
        if by_server := state.commits.cut_off or state.stopping:
            state.games.wait_for_return({session.player})
        state.commits.submit(partial(login.log_out, caller=session.caller, by_server=by_server))
