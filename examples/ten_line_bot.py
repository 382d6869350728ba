"""Wins a small board when it can. Try it: sttt match examples/ten_line_bot.py house:random"""

import random

from sttt_client import Turn


def choose_move(turn: Turn) -> int:
    wins = [m for m in turn.legal if turn.position.play(m).board_result(m // 9) == turn.side]
    return random.choice(wins or turn.legal)
