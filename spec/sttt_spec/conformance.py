"""Runs the numbered cases in `cases/` against a server. conformance.md explains their steps."""

import itertools
import json
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import Any

import msgspec

from sttt_protocol.codec import request_id

from .patterns import Variables, mismatch, pack
from .peer import Message, Nonconformance, Peer

TIMEOUT_S = 20.0


class Case(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    number: str
    expectation: str
    steps: list[list[Any]]


class Verdict(msgspec.Struct, frozen=True):
    """`problem` is None if the case passed."""

    number: str
    expectation: str
    problem: str | None


def load_cases() -> list[Case]:
    paths = sorted((files(__package__) / "cases").iterdir(), key=lambda path: path.name)
    return [
        case for path in paths for case in msgspec.json.decode(path.read_bytes(), type=list[Case])
    ]


def run_cases(
    host: str,
    port: int,
    cases: Iterable[Case] | None = None,
    *,
    tls: ssl.SSLContext | None = None,
    timeout_s: float = TIMEOUT_S,
) -> Iterator[Verdict]:
    """Runs each case as written, then one byte at a time. Raises OSError if it cannot connect."""

    def connect(bytewise: bool) -> Peer:
        connection = socket.create_connection((host, port), timeout_s)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            connection = tls.wrap_socket(connection, server_hostname=host)
        return Peer(connection, bytewise=bytewise, timeout_s=timeout_s)

    for case in load_cases() if cases is None else cases:
        problem = _Run(lambda: connect(False)).problem_with(case)
        if problem is None and (problem := _Run(lambda: connect(True)).problem_with(case)):
            problem = f"when sent one byte at a time, {problem}"
        yield Verdict(case.number, case.expectation, problem)


class _Run:
    """One pass through a case, under names of its own. Each `do_` method is a verb."""

    def __init__(self, connect: Callable[[], Peer]) -> None:
        unique = f"check-{secrets.token_hex(6)}"
        self._variables: Variables = {"$room": unique, "$other_room": f"{unique}-2"}
        self._variables |= {"$ROOM": unique.upper(), "$house": f"house-{unique}"}
        for who in "abc":
            self._variables[f"${who}"] = f"{unique}-{who}"
            self._variables[f"${who.upper()}"] = f"{unique}-{who}".upper()
        self._connect = connect
        self._peers: dict[str, Peer] = {}
        self._ids = itertools.count(1000)
        self._plies: dict[str, int] = {}

    def problem_with(self, case: Case) -> str | None:
        where = ""
        try:
            for number, (who, verb, *arguments) in enumerate(case.steps, 1):
                where = f"step {number}, {_shorten(json.dumps([who, verb, *arguments]))}"
                for name in [who] if verb in ("start", "play") else who.split():
                    getattr(self, f"do_{verb}")(name, *arguments)
            for who in self._peers:
                where = f"the last ping of {who}"
                self.do_ask(who, {"type": "ping"}, {"type": "pong"})
        except Nonconformance as problem:
            return f"at {where}: {_shorten(str(problem), 500)}"
        finally:
            for peer in self._peers.values():
                peer.leave()
        return None

    def do_bytes(self, who: str, hex: str) -> None:
        self._peer(who).write(bytes.fromhex(hex))

    def do_send(self, who: str, *messages: Message) -> None:
        peer = self._peer(who)
        bodies = [pack(message, self._variables) for message in messages]
        peer.unanswered += [id for message in messages if (id := request_id(message)) is not None]
        peer.write(b"".join(len(body).to_bytes(4) + body for body in bodies))

    def do_pad(self, who: str, message: Message, size: int) -> None:
        spare = size - len(pack(message | {"padding": "." * 256}, self._variables))
        self.do_send(who, message | {"padding": "." * (256 + spare)})

    def do_expect(self, who: str, *patterns: Message) -> None:
        for pattern in patterns:
            message = self._peer(who).next_message()
            if message is None:
                raise Nonconformance(f"the connection closed before {who} got `{pattern['type']}`")
            self._match(who, pattern, message)

    def do_ask(self, who: str, request: Message, pattern: Message | str) -> None:
        request = {"id": next(self._ids)} | request
        if isinstance(pattern, str):
            pattern = {"type": "error", "code": pattern, "fatal": False}
        self.do_send(who, request)
        self._match(who, pattern, self._peer(who).reply_to(request["id"]))

    def do_quiet(self, who: str) -> None:
        self.do_ask(who, {"type": "ping"}, {"type": "pong"})
        if unread := self._peer(who).unread:
            raise Nonconformance(f"{who} should get nothing, but got {unread[0]}")

    def do_refused(self, who: str, code: str, pattern: Message | None = None) -> None:
        self.do_expect(who, {"type": "error", "code": code, "fatal": True} | (pattern or {}))
        if message := self._peer(who).next_message():
            raise Nonconformance(f"the connection should close, but {who} got {message}")
        self.do_drop(who)

    def do_drop(self, who: str) -> None:
        self._peers.pop(who).close()

    def do_heed(self, who: str, kind: str) -> None:
        self._peer(who).passed_over.discard(kind)

    def do_wait(self, who: str, ms: int) -> None:
        time.sleep(ms / 1000)

    def do_hello(self, who: str) -> None:
        self.do_send(who, {"type": "hello", "versions": [1], "name": f"${who}"})
        self.do_expect(who, {"type": "welcome", "name": f"${who}", "token": f"${who}_token"})

    def do_resume(self, who: str, player: str) -> None:
        token = f"${player}_token"
        self.do_send(who, {"type": "hello", "versions": [1], "token": token})
        self.do_expect(who, {"type": "welcome", "name": f"${player}", "token": token})

    def do_unlock(self, who: str) -> None:
        self.do_send(who, {"type": "unlock", "codes": ["$room"], "id": (number := next(self._ids))})
        self._peer(who).reply_to(number)  # a server with no private games refuses it

    def do_start(self, players: str, terms: Message | None = None, game: str = "$game") -> None:
        x, o = players.split()
        seek = {"type": "seek", "room": "$room"} | (terms or {})
        self.do_ask(x, seek | {"side": "x"}, {"type": "ok"})
        self.do_ask(o, seek, {"type": "ok"})
        state = {"type": "game_state", "game": game, "x": f"${x}", "o": f"${o}", "ply": 0}
        self.do_expect(x, state | {"side": "x"}, {"type": "your_turn", "game": game, "ply": 0})
        self.do_expect(o, state | {"side": "o"})

    def do_play(self, players: str, moves: list[int], result: Message | None = None) -> None:
        sides, game = players.split(), {"game": "$game"}
        for count, move in enumerate(moves, 1):
            ply = self._plies.get(players, 0)
            self._plies[players] = ply + 1
            self.do_send(sides[ply % 2], {"type": "move", "ply": ply, "move": move} | game)
            for who in sides:
                self.do_expect(who, {"type": "moved", "ply": ply + 1, "move": move} | game)
            if count < len(moves) or not result:
                self.do_expect(sides[(ply + 1) % 2], {"type": "your_turn", "ply": ply + 1} | game)
        if result:
            for who in sides:
                self.do_expect(who, {"type": "game_over"} | game | result)
                self.do_quiet(who)

    def _peer(self, who: str) -> Peer:
        if who not in self._peers:
            self._peers[who] = self._connect()
        return self._peers[who]

    def _match(self, who: str, pattern: Message, message: Message) -> None:
        if problem := mismatch(pattern, message, self._variables):
            raise Nonconformance(f"{problem}, but {who} got {message}")


def _shorten(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."
