"""Where each request goes.

Most are a service's: a command runs as a job, and a query on a reader thread. The few that concern
this node's memory are served here. A handler refuses by raising Refusal, and replies through the
session, which keeps the order.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from sttt_protocol import ErrorCode, Refusal, codec
from sttt_protocol import messages as m

from .. import addresses
from ..services.accounts import helpers
from ..services.games import actions
from ..services.records import rights
from ..services.requests import COMMANDS, QUERIES, answer, carry_out
from ..settings import is_loopback
from ..store.notices import Snapshot
from . import backups, greeting
from .games import LiveGame
from .link import in_the_clear
from .onlookers import Onlookers
from .session import Session
from .state import State
from .unlocking import unlock
from .upkeep import Upkeep


class Requests:
    def __init__(self, state: State, upkeep: Upkeep, token_file: m.AdminTokenFile | None) -> None:
        self._state, self._upkeep, self._token_file = state, upkeep, token_file
        self._games, self._presence, self._clock = state.games, state.presence, state.clock
        self.onlookers = Onlookers(state)
        self._handlers: dict[type[m.Request], Callable[[Session, Any], None]] = {
            m.Hello: self._second_hello,
            m.Ping: self._ping,
            m.Looking: self._looking,
            m.Move: self.move,
            m.Register: self._register,
            m.UseSignInCode: self._use_code,
            m.Watch: self._watch,
            m.Unlock: unlock,
            m.Unwatch: self._unwatch,
            m.FindAdminToken: self._find_admin_token,
            m.GetAddress: self._get_address,
            m.Backup: partial(backups.take, state.commits.store),
            m.GetBackups: partial(backups.show, state.commits),
            m.ReadBackup: partial(backups.read, state.commits.store),
            m.Drain: self._drain,
            **dict.fromkeys((m.Resign, m.Abort, m.OfferDraw), self._may_end_game),
        }

    def move(self, session: Session, request: m.Move, waited_since: int | None = None) -> None:
        """A move that has waited is judged as of its arrival, and is already in its place."""
        player = session.player
        arrived = self._clock.arrival if waited_since is None else waited_since
        settled = None if request.game in session.ending else session.move_settled
        try:
            verdict = self._games.move(player, request, arrived, settled)
        except Refusal as refusal:
            refusal.game = request.game
            if not session.admit_bad_move(request):
                return
            if waited_since is None:
                session.refuse_request(request.id, refusal)
            else:
                session.refuse(refusal, request.id)
            return
        if isinstance(verdict, int):
            session.note_move(verdict)
            if player in self._presence.unconfirmed:
                self._presence.confirm_results(player)
        elif verdict == "wait":
            self._move_later(session, request, arrived)
            session.count_idle_move()
        elif verdict == "repeat":
            session.count_idle_move()
            session.reply(request)
        elif session.admit_bad_move(request):
            self._command(session, request)  # the store knows the games that are over

    def move_again(self, session: Session, request: m.Move) -> None:
        self._move_later(session, request, self._clock.now)

    def _move_later(self, session: Session, request: m.Move, arrived: int) -> None:
        def again() -> None:
            self._games.count_waiting(request.game, -1)
            if not session.closed:
                self.move(session, request, arrived)

        self._games.count_waiting(request.game, +1)
        session.after_commit(again)

    def serve(self, session: Session, fields: dict[str, Any]) -> None:
        """Any frame but a well-formed move."""
        if not session.player:
            self.onlookers.note(session, greeting.greet(self._state, session, fields))
            return
        self._presence.confirm_results(session.player)
        request = codec.to_request(fields)
        if (token := getattr(request, "token", None)) and in_the_clear(session.link.peer):
            check = partial(rights.check_fit_for_the_clear, token=token)
            session.look_up(request, check, partial(self._route_later, session))
        else:
            self._route(session, request)

    def _route_later(self, session: Session, request: m.Request, _: object) -> None:
        try:
            self._route(session, request)
        except Refusal as refusal:
            session.refuse_request(request.id, refusal)

    def _route(self, session: Session, request: m.Request) -> None:
        if isinstance(request, m.HostRequest):
            self._serve_host(session, request)
        elif handler := self._handlers.get(type(request)):
            handler(session, request)
        elif type(request) in QUERIES:
            session.look_up(request, partial(answer, session.viewer, request))
        else:
            self._command(session, request)

    def _serve_host(self, session: Session, request: m.HostRequest) -> None:
        kind, held, caller = type(request), session.rights, session.caller
        if not held:
            raise Refusal(ErrorCode.FORBIDDEN, "only the host may: put `admin_token` in `hello`")
        helpers.check_kind(held, request)

        def submit(_: m.Request, *prepared: object) -> None:
            job = partial(helpers.run_command, COMMANDS[kind], held, caller, request, prepared)
            session.submit(request, job, partial(self._answer_host, session, request))

        if handler := self._handlers.get(kind):
            handler(session, request)
        elif query := QUERIES.get(kind):
            session.look_up(request, partial(helpers.run_query, query, held, request))
        elif prepare := COMMANDS[kind].prepare:
            session.look_up(request, lambda _: prepare(request), submit)
        else:
            submit(request)

    def _answer_host(self, session: Session, request: m.HostRequest, reply: m.Event | None) -> None:
        """The host's next request waits for what this one has set off, such as a new round."""
        if isinstance(reply, m.Erased):
            backups.follow_erasure(self._state.commits.store, session, request, reply)
        else:
            session.reply(request, reply)
        if (preparations := self._state.commits.preparations).under_way:
            session.pause()
            preparations.after_all(session.resume)

    def finishing(self, session: Session) -> None:
        self._presence.confirm_results(session.player)

    def left(self, session: Session) -> None:
        greeting.part(self._state, session)

    def _command(self, session: Session, request: m.Request) -> None:
        job = partial(carry_out, session.viewer, session.caller, request)
        session.submit(request, job, partial(session.reply, request))

    def _may_end_game(self, session: Session, request: m.Resign | m.Abort | m.OfferDraw) -> None:
        self._command(session, request)
        session.hold_moves(request.game)  # a batch stores its moves before its jobs

    def _second_hello(self, session: Session, request: m.Hello) -> None:
        raise Refusal(ErrorCode.FORBIDDEN, "this connection has already said hello")

    def _ping(self, session: Session, request: m.Ping) -> None:
        """A short outage of the store must not look like a dead node, but a long one should."""
        pong = partial(session.reply, request, m.Pong())
        if self._state.commits.cut_off:
            session.after_commit(pong)
        elif self._state.commits.trouble():
            pong()
        else:
            session.in_order(pong)

    def _looking(self, session: Session, request: m.Looking) -> None:
        if not self._presence.is_person(session.player):
            raise Refusal(ErrorCode.FORBIDDEN, "only a person looks: put `human` in `hello`")
        self._state.attention.report(session.caller, request.for_ms)
        session.in_order(partial(session.reply, request))

    def _register(self, session: Session, request: m.Register) -> None:
        if not self._presence.clients[session.player].registered:
            if refusal := self._state.rates.new_account(session.link.peer.address):
                raise refusal
            self._presence.note_registered(session.player)
        self._command(session, request)

    def _use_code(self, session: Session, request: m.UseSignInCode) -> None:
        if refusal := self._state.rates.short_code(session.link.peer.address):
            raise refusal
        self._command(session, request)

    def _watch(self, session: Session, request: m.Watch) -> None:
        def show(found: tuple[Snapshot, m.GameOver | None]) -> None:
            snapshot, game_over = found
            game = LiveGame(snapshot, 0) if game_over else self._games.open(snapshot)
            follows = not (game_over or session.closed or session.player in game.players)
            if follows and (refusal := self._state.watching.start(session.link, game.key)):
                session.fail(request, refusal)
                return
            session.reply(request, game.state(session.player, self._clock.now))
            if game_over and not session.closed:
                session.link.write(codec.encode(game_over))

        session.submit(
            request, partial(actions.watch, viewer=session.viewer, request=request), show
        )

    def _unwatch(self, session: Session, request: m.Unwatch) -> None:
        def stop() -> None:
            self._state.watching.stop(session.link, request.game)
            session.reply(request)

        session.in_order(stop)

    def _find_admin_token(self, session: Session, request: m.FindAdminToken) -> None:
        if not is_loopback(session.link.peer.address):
            raise Refusal(ErrorCode.FORBIDDEN, "only a client on the server's machine is told")
        session.in_order(partial(session.reply, request, self._token_file))

    def _get_address(self, session: Session, request: m.GetAddress) -> None:
        session.look_up(request, lambda _: addresses.of_the_page(self._state.settings))

    def _drain(self, session: Session, request: m.Drain) -> None:
        self._upkeep.drain()
        session.after_commit(partial(session.reply, request))
