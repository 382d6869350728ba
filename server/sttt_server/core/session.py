"""The order of one client's requests and replies, whatever carries them. `requests` serves them.

Replies keep the order of their requests. A job's reply goes out when it is published, so any other
reply first waits for `_ticket`, that of this client's latest move or job. There are two exceptions:
a look-up may be overtaken, and a move waits for nothing but its own game.

Frames are *held*, unread and in order, while the session is paused or its address has had its share
(see `shares`). It is paused between `hello` and `welcome`, and until each BURST of requests is
answered, which bounds what one connection has under way.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar

import structlog

from sttt_protocol import ErrorCode, Refusal, codec, serving
from sttt_protocol import messages as m

from ..services.records.rights import Rights
from ..services.records.visibility import Viewer
from ..services.routes import Caller
from ..store.base import Database, Transaction, Unavailable
from ..store.pipeline import Lookup
from .link import Link
from .state import State

T = TypeVar("T")
BURST = 128
LOOKUP_WEIGHT = 8  # in a burst: they are slow, so few may wait
BURST_BYTES = 32 * 1024
REQUEST_BYTES = 256  # the least that a request counts for, in memory
HOST_FRAME_BYTES = 3 * 1024 * 1024  # a roster is one message
DISK_FULL = "the server cannot write to its disk: games are paused until there is room on it"
_NOBODY = Viewer()
log = structlog.get_logger()


class Handler(Protocol):
    def move(self, session: "Session", request: m.Move) -> None: ...
    def move_again(self, session: "Session", request: m.Move) -> None: ...
    def serve(self, session: "Session", fields: dict[str, Any]) -> None: ...
    def finishing(self, session: "Session") -> None: ...
    def left(self, session: "Session") -> None: ...


class Session:
    __slots__ = (
        "_burst",
        "_burst_bytes",
        "_commits",
        "_doomed",
        "_finishing",
        "_handler",
        "_held",
        "_held_bytes",
        "_lookups",
        "_paused",
        "_rates",
        "_share",
        "_shares",
        "_ticket",
        "caller",
        "closed",
        "ending",
        "frame_bytes",
        "link",
        "player",
        "rights",
        "serial",
        "viewer",
    )  # fmt: skip

    def __init__(self, link: Link, serial: int, handler: Handler, state: State) -> None:
        self.link, self.serial, self._handler = link, serial, handler
        self._commits, self._rates, self._shares = state.commits, state.rates, state.shares
        self._share = state.settings.limited_as(link.peer.address)
        self.frame_bytes = state.settings.limits.frame_bytes
        self.player = 0  # until it is welcomed
        self.caller = Caller(0, 0)
        self.rights: Rights | None = None  # as they were at `hello`: see `rights.current`
        self.viewer = _NOBODY
        self.closed = self._paused = self._finishing = False
        self._doomed = False  # a fatal error waits for its place among the replies
        self.ending: tuple[str, ...] = ()  # games that a request under way may end
        self._ticket = self._burst = self._burst_bytes = self._held_bytes = 0
        self._held: deque[bytes | Refusal] | None = None  # never empty
        self._lookups: list[Lookup] = []  # they run one at a time, so that clients take turns
        if link.peer.refusal:
            self.refuse(link.peer.refusal)

    def sign_in(self, caller: Caller, rights: Rights | None) -> None:
        self.player, self.caller, self.rights = caller.player, caller, rights
        self.viewer = Viewer((caller.player,), (), rights)
        if rights:  # the host must get through when its own classroom floods
            self._share, self.frame_bytes = None, max(self.frame_bytes, HOST_FRAME_BYTES)

    @property
    def only_looks(self) -> bool:
        """See `onlookers`."""
        return self.player < 0

    def receive(self, body: bytes) -> None:
        """One frame's body. A move passes those that are held, unless the client floods."""
        if self.closed:
            return
        if self.player and self._burst < 2 * BURST and (move := codec.decode_move(body)):
            self._handler.move(self, move)
        elif self._paused or self._held or not self._shares.take(self._share, self._serve_held):
            self._hold(body)
        else:
            self._serve(body)

    def _hold(self, item: bytes | Refusal) -> None:
        self._held = self._held or deque()
        self._held.append(item)
        self._held_bytes += REQUEST_BYTES + (len(item) if isinstance(item, bytes) else 0)
        if self._held_bytes > (8 if self._paused else 1) * BURST_BYTES:
            self.link.peer.set_reading(False)
        self.link.peer.count_memory("requests", self._held_bytes + self._burst_bytes)

    def _serve_held(self) -> None:
        while self._held and not self._paused:
            if not self._shares.take(self._share, self._serve_held):
                return
            item = self._held.popleft()
            self._held = self._held or None
            if isinstance(item, Refusal):
                self.refuse_request(None, item)
            else:
                self._serve(item)
        if not (self._held or self.closed):
            self._held_bytes = 0
            self.link.peer.count_memory("requests", self._burst_bytes)
            self.link.peer.set_reading(True)
            self._close_if_finished()

    def _serve(self, body: bytes) -> None:
        self._burst_bytes += len(body)
        reply_to = None
        try:
            if self.player and (move := codec.decode_move(body)):
                self._handler.move(self, move)
            elif self._admit(reply_to := codec.request_id(fields := codec.unpack(body))):
                self._handler.serve(self, fields)
        except Refusal as refusal:
            self.refuse_request(reply_to, refusal)
        except Exception:
            log.exception("connection_failed", address=self.link.peer.address)
            failure = "the server failed on this connection"
            self.refuse(Refusal(ErrorCode.INTERNAL_ERROR, failure, fatal=True))
        self._pause_after_burst()

    def _admit(self, reply_to: int | str | None) -> bool:
        """Counts a request against the client's rate, and refuses the excess."""
        self._burst += 1
        if refusal := self._rates.request(self.link.peer.address, self.serial):
            self.refuse_request(reply_to, refusal)
            return False
        return True

    def admit_bad_move(self, request: m.Move) -> bool:
        """A move that plays nothing counts as any other request."""
        self.count_idle_move()
        return self._admit(request.id)

    def count_idle_move(self) -> None:
        self._burst += 1 if self._shares.take(self._share) else 2 * BURST
        self._pause_after_burst()

    def _pause_after_burst(self) -> None:
        spent = self._burst >= BURST or self._burst_bytes >= BURST_BYTES
        if spent and self.player and not (self._paused or self.closed):
            self.link.peer.count_memory("requests", self._held_bytes + self._burst_bytes)
            self.wait_for_lookups()

    def wait_for_lookups(self) -> None:
        """Reads no more requests until all so far are answered."""
        self.pause()
        if self._commits.disk_trouble and self._ticket <= self._commits.published:
            self._commits.after_publishing(self._resume_after_lookups)
        else:
            self.after_commit(self._resume_after_lookups)

    def _resume_after_lookups(self) -> None:
        def done(_: object) -> None:
            self._next_lookup()
            self.resume()

        if self._lookups:
            self._lookups.append((lambda _: None, done, done))
        else:
            self.resume()

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        self._paused, self._burst, self._burst_bytes = self._doomed, 0, 0
        self._serve_held()

    def note_move(self, ticket: int) -> None:
        self._ticket = ticket

    def move_settled(self, request: m.Move, stored: bool) -> None:
        if stored:
            self.reply(request)
        else:
            self._handler.move_again(self, request)

    def submit(
        self, request: m.Request, run: Callable[[Transaction], T], done: Callable[[T], Any]
    ) -> None:
        # A player's request waits for room. The host's would hold up every look-up behind it.
        if self.only_looks or (self._commits.disk_trouble and isinstance(request, m.HostRequest)):
            self.refuse_request(request.id, Refusal(ErrorCode.INTERNAL_ERROR, DISK_FULL))
        else:
            self._ticket = self._commits.submit(run, done, partial(self.fail, request))

    def hold_moves(self, game: str) -> None:
        """Keeps this client's moves in a game behind what it has submitted so far."""

        def release() -> None:
            self.ending = self.ending[1:]

        self.ending += (game,)
        self.after_commit(release)

    def look_up(
        self,
        request: m.Request,
        query: Callable[[Database], object],
        then: Callable[[m.Request, Any], None] | None = None,
    ) -> None:
        """Its answer is the reply, unless `then` is given it."""

        def answer(send: Callable[[m.Request, Any], None], outcome: object) -> None:
            send(request, outcome)
            self._next_lookup()

        def queue() -> None:
            if self.closed:
                return
            done = partial(answer, then or self.reply)
            self._lookups.append((query, done, partial(answer, self.fail)))
            if len(self._lookups) == 1:
                self._shares.look_up(self._share, self.serial, self._lookups[0])

        self._burst += LOOKUP_WEIGHT
        self.in_order(queue)

    def _next_lookup(self) -> None:
        del self._lookups[:1]
        if self._lookups:
            self._shares.look_up(self._share, self.serial, self._lookups[0])
        self._close_if_finished()

    def after_commit(self, then: Callable[[], None]) -> None:
        self._burst += 1
        self._ticket = self._commits.submit(None, lambda _: then())

    def in_order(self, then: Callable[[], None]) -> None:
        """Does it now, or when this client's earlier requests have been answered."""
        if self._ticket > self._commits.published:
            self.after_commit(then)
        else:
            then()

    def reply(self, request: m.Request, reply: m.Event | None = None) -> None:
        if self.closed or (reply is None and request.id is None):
            return
        reply = reply or m.Ok()
        reply.re = request.id
        frame = codec.encode(reply)
        if len(frame) - 4 > codec.MAX_SERVER_FRAME:
            self.refuse(Refusal(ErrorCode.LIMIT_EXCEEDED, "the reply is too large"), request.id)
        else:
            self.link.write(frame)

    def fail(self, request: m.Request, error: Exception) -> None:
        if isinstance(error, Unavailable):
            error = Refusal(ErrorCode.INTERNAL_ERROR, "the database is unavailable: try again")
        if not isinstance(error, Refusal):
            log.error("request_failed", request=type(request).__name__, exc_info=error)
            message = "the server failed at this request, and nothing was changed"
            error = Refusal(ErrorCode.INTERNAL_ERROR, message, fatal=not self.player)
        self.refuse(error, request.id)

    def refuse_request(self, reply_to: int | str | None, refusal: Refusal) -> None:
        """Sends an error in its place among the replies."""
        if refusal.fatal:
            self._paused = self._doomed = True
        self.in_order(partial(self.refuse, refusal, reply_to))

    def refuse_stream(self, refusal: Refusal) -> None:
        """A transport's refusal, sent when the frames before it have been answered."""
        self.link.peer.set_reading(False)
        if self._paused or self._held:
            self._hold(refusal)
        else:
            self.refuse_request(None, refusal)

    def refuse(self, refusal: Refusal, reply_to: int | str | None = None) -> None:
        """Sends an error now, and closes if it is fatal."""
        # Its frames refer back to it, and a flood of such cycles makes the collector stall games.
        refusal.__traceback__ = None
        if self.closed:
            return
        error = serving.error(refusal, reply_to)
        self._rates.count_refusal(error.code)
        self.link.write(codec.encode(error))
        if refusal.fatal:
            log.debug("refused", code=error.code, address=self.link.peer.address)
            self._close()

    def finish(self) -> None:
        """The client has sent all that it will, in good order. It may still read its replies."""
        if not self.closed:
            self._handler.finishing(self)
        self._finishing = True
        self._close_if_finished()

    def _close_if_finished(self) -> None:
        if self._finishing and not (self.closed or self._paused or self._held or self._lookups):
            if self._ticket > self._commits.published:
                self._commits.submit(None, lambda _: self._close_if_finished())
            else:
                self._close()

    def _close(self) -> None:
        self.lost()
        self.link.close()

    def lost(self) -> None:
        if not self.closed:
            self.closed, self._held = True, None
            self._lookups.clear()
            self._shares.leave(self._share, self.serial)
            self._handler.left(self)
