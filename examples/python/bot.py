"""A bot that plays random moves. See ../README.md.

pip install -r requirements.txt && python bot.py [TOURNAMENT]
"""

import os
import random
import socket
import sys
import time
from typing import Any

import msgpack

WORTH_A_RETRY = ("shutting_down", "limit_exceeded", "internal_error")


def choose_move(turn: dict[str, Any]) -> int:
    """A move is board * 9 + cell. Answer within turn["time_left"][turn["side"]] ms."""
    legal: list[int] = turn["legal"]
    return random.choice(legal)


class Bot:
    def __init__(self, tournament: str | None) -> None:
        self.tournament = tournament
        self.token = os.environ.get("STTT_TOKEN")
        self.game: str | None = None  # the game under way
        self.pause = 0.1

    def run(self, host: str, port: int) -> None:
        while True:
            try:
                with socket.create_connection((host, port)) as self.connection:
                    self.play()
            except OSError as error:
                print(f"{error}; connecting again", file=sys.stderr)
            time.sleep(self.pause)
            self.pause = min(2 * self.pause, 5)

    def play(self) -> None:
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.send(type="hello", versions=[1], name=os.environ.get("STTT_NAME"), token=self.token)
        while True:
            self.handle(msgpack.unpackb(self.read(int.from_bytes(self.read(4), "big"))))

    def handle(self, message: dict[str, Any]) -> None:
        match message:
            case {"type": "welcome"}:
                self.token, self.pause = message["token"], 0.1
                if self.tournament:
                    self.send(type="join", tournament=self.tournament, id=1)
                elif not self.game:
                    self.send(type="seek")
            case {"type": "game_state", "game": game}:
                self.game = game
            case {"type": "your_turn", "game": game, "ply": ply}:
                self.send(type="move", game=game, ply=ply, move=choose_move(message))
            case {"type": "game_over", "game": game}:
                print(f"game {game}: {message['result']} ({message['reason']})", flush=True)
                if game == self.game and not self.tournament:
                    self.game = None
                    self.send(type="seek")
            case {"type": "tournament_over", "tournament": name}:
                if self.tournament and name.lower() == self.tournament.lower():
                    print(f"rank {message['rank']}")
                    sys.exit(0)
            case {"type": "error", "code": code}:
                print(f"{code}: {message['message']}", file=sys.stderr)
                # Only `join` has an id, so an error with `re` is its refusal.
                if (message["fatal"] or "re" in message) and code not in WORTH_A_RETRY:
                    sys.exit(1)

    def send(self, **message: Any) -> None:
        body = msgpack.packb(message)
        self.connection.sendall(len(body).to_bytes(4, "big") + body)

    def read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:  # recv may give only a part
            if not (part := self.connection.recv(count - len(data))):
                raise ConnectionError("the server closed the connection")
            data += part
        return data


if __name__ == "__main__":
    host, port = os.environ.get("STTT_SERVER", "127.0.0.1:3381").rsplit(":", 1)
    Bot(sys.argv[1] if len(sys.argv) > 1 else None).run(host.strip("[]"), int(port))
