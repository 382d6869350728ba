"""A blocking client that speaks the wire with nothing of ours, as a stranger's bot would."""

import itertools
import socket

import msgpack


def frame(message):
    body = msgpack.packb(message)
    return len(body).to_bytes(4) + body


class Wire:
    _ids = itertools.count(1000)

    def __init__(self, port, timeout=30):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = []

    def send(self, type, **fields):
        self.socket.sendall(frame({"type": type, **fields}))

    def receive(self):
        """The next message, or None once the server has closed the connection."""
        return self.unread.pop(0) if self.unread else self._read()

    def expect(self, type, **fields):
        """The first such message. Those that come before it stay unread."""
        return self._find(lambda m: m["type"] == type and fields.items() <= m.items())

    def ask(self, type, **fields):
        """The reply to a request."""
        id = next(self._ids)
        self.send(type, id=id, **fields)
        return self._find(lambda message: message.get("re") == id)

    def drain(self):
        """All that the server has said so far."""
        self.ask("ping")
        messages, self.unread = self.unread, []
        return messages

    def hello(self, name=None, **fields):
        self.welcome = self.ask("hello", versions=[1], name=name, **fields)
        assert self.welcome["type"] == "welcome", self.welcome
        self.name, self.token = self.welcome["name"], self.welcome["token"]
        return self

    def close(self):
        self.socket.close()

    def _find(self, wanted):
        for message in self.unread:
            if wanted(message):
                self.unread.remove(message)
                return message
        while not wanted(message := self._read() or self._fail()):
            self.unread.append(message)
        return message

    def _fail(self):
        raise ConnectionError(f"the server closed the connection after {self.unread[-3:]}")

    def _read(self):
        header = self._exactly(4)
        body = header and self._exactly(int.from_bytes(header))
        return body and msgpack.unpackb(body)

    def _exactly(self, count):
        data = b""
        while len(data) < count:
            try:
                chunk = self.socket.recv(count - len(data))
            except ConnectionResetError:
                chunk = b""
            if not chunk:
                return None
            data += chunk
        return data


def start_game(x, o, **terms):
    """Pairs two clients in a public game, and returns its id. A room skips the ladder's wait."""
    room = f"{x.name}/{o.name}"[:64] if terms.get("rated") else None
    assert x.ask("seek", side="x", room=room, **terms)["type"] == "ok"
    assert o.ask("seek", room=room, **terms)["type"] == "ok"
    game = x.expect("game_state")["game"]
    o.expect("game_state", game=game)
    return game


def play(x, o, game, moves, ply=0):
    """Plays these moves, and reads each `your_turn` and `moved` that belongs to them."""
    for number, move in enumerate(moves, ply):
        mover = o if number % 2 else x
        mover.expect("your_turn", game=game, ply=number)
        mover.send("move", game=game, ply=number, move=move)
        for player in (x, o):
            player.expect("moved", game=game, ply=number + 1, move=move)
