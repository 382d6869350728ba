"""A tcp: bot with the one fault, or harmless habit, that its argument names."""

import os
import socket
import sys
import time

import msgpack

FAULT = sys.argv[1]
host, port = os.environ["STTT_SERVER"].rsplit(":", 1)
connection = socket.create_connection((host, int(port)))
connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
stream = connection.makefile("rb")
KNOWN_FIELDS = {"type", "game", "rules", "side", "ply", "moves", "legal", "time_left"}


def send(**message):
    body = msgpack.packb(message)
    connection.sendall(
        len(body).to_bytes(4, "little" if FAULT == "little-endian" else "big") + body
    )


def read_body():
    if FAULT == "trusts-recv":
        return connection.recv(int.from_bytes(connection.recv(4)))
    if FAULT == "one-frame-a-read":
        data = connection.recv(65536)
        return data[4 : 4 + int.from_bytes(data[:4])]
    return stream.read(int.from_bytes(stream.read(4)))


def answer(turn):
    game, ply, legal = turn["game"], turn["ply"], turn["legal"]
    move = legal[-1]
    free = ply > 0 and legal[0] // 9 != turn["moves"][-1] % 9
    if FAULT == "no-unknown-fields":
        assert turn.keys() == KNOWN_FIELDS
    if FAULT == "slow":
        time.sleep(turn["time_left"][turn["side"]] / 1000 + 0.5)
    if FAULT == "resigns-when-cornered" and len(legal) == 1:
        return send(type="resign", game=game)
    if FAULT == "rows-and-columns":
        board, cell = divmod(move, 9)
        move = (board // 3 * 3 + cell // 3) * 9 + board % 3 * 3 + cell % 3
    if FAULT == "always-opens" and ply < 2:
        move = turn["moves"][0] if ply else move
    if FAULT == "no-free-moves" and free:
        move = turn["moves"][-1] % 9 * 9
    if FAULT == "counts-plies":
        ply = plies_seen
    if FAULT == "latest-game":
        game = games[-1]
    if FAULT == "first-game":
        game = games[0]
    if FAULT == "misspells":
        return send(type="move", game=game, ply=ply, mvoe=move)
    return send(type="move", game=game, ply=ply, move=move)


send(type="hello", versions=[1], name=os.environ["STTT_NAME"])
send(type="seek")
games, plies_seen = [], 0
while body := read_body():
    message = msgpack.unpackb(body)
    kind = message["type"]
    if FAULT == "narrow-integers" and len(msgpack.packb(message)) < len(body):
        sys.exit("unknown msgpack tag")
    if kind == "game_state":
        games.append(message["game"])
    elif kind == "moved":
        plies_seen += 1
    elif kind == "your_turn":
        answer(message)
    elif kind == "game_over":
        if FAULT == "no-five-boards" and message["reason"] == "five_boards":
            sys.exit("what is five_boards?")
        if FAULT == "no-void" and message["result"] == "void":
            sys.exit("what is void?")
        if FAULT == "exits":
            break
        if FAULT != "lingers":
            send(type="seek")
    elif FAULT == "no-unknown-types" and kind not in ("welcome", "error"):
        sys.exit(f"what is {kind}?")
if FAULT == "forgets-its-token":
    connection = socket.create_connection((host, int(port)))
    send(type="hello", versions=[1], name=os.environ["STTT_NAME"])
if FAULT in ("forgets-its-token", "never-reconnects"):
    sys.stdin.read()
