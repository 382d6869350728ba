"""A whole bot: it plays random moves, game after game. Needs `pip install msgpack`."""

import os
import random
import socket
import sys
from typing import Any

import msgpack


def choose_move(turn: dict[str, Any]) -> int:
    """A move is board * 9 + cell. Answer within turn["time_left"][turn["side"]] ms."""
    legal: list[int] = turn["legal"]
    return random.choice(legal)


def send(**message: Any) -> None:
    body = msgpack.packb(message)
    connection.sendall(len(body).to_bytes(4, "big") + body)


host, port = os.environ.get("STTT_SERVER", "127.0.0.1:3381").rsplit(":", 1)
connection = socket.create_connection((host.strip("[]"), int(port)))
connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
stream = connection.makefile("rb")  # unlike recv, its read(n) waits for all n bytes

send(type="hello", versions=[1], name=os.environ.get("STTT_NAME"))
send(type="seek")
while header := stream.read(4):
    message = msgpack.unpackb(stream.read(int.from_bytes(header, "big")))
    if message["type"] == "your_turn":
        send(type="move", game=message["game"], ply=message["ply"], move=choose_move(message))
    elif message["type"] == "game_over":
        print(f"game {message['game']}: {message['result']} ({message['reason']})", flush=True)
        send(type="seek")
    elif message["type"] == "error":
        print(f"{message['code']}: {message['message']}", file=sys.stderr)
        if message["fatal"]:
            sys.exit(1)
