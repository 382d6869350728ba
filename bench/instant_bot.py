"""A uabc bot that answers at once, with a random move."""

import os
import random
import sys

from sttt_protocol import Position

TEXTS = [f"{move // 27},{move // 9 % 3};{move % 9 // 3},{move % 3}" for move in range(81)]
MOVES = {text: move for move, text in enumerate(TEXTS)}


def main() -> None:
    position = Position("classic")
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if word == "init":
            position = Position("classic")
        elif word in ("move", "opponent"):
            if rest:
                position = position.play_unchecked(MOVES[rest])
            move = random.choice(position.legal)
            position = position.play_unchecked(move)
            os.write(1, f"send:{TEXTS[move]}\n".encode())


if __name__ == "__main__":
    main()
