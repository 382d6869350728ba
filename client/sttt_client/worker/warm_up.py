"""A Python bot that uses numba is built by playing one move, so that no game waits to compile."""

import shlex

import msgspec

from sttt_protocol import Clock, Position
from sttt_protocol.messages.submissions import Speaks

from ..bots.base import GameStart
from ..bots.dialects import DIALECTS
from ..bots.function_messages import Request
from ..bots.function_process import FUNCTION_COMMAND
from ..turn import make_turn
from .sandbox.command import KEPT_HOME

_MOVE_MS = 1000
_START = GameStart("warm-up", "standard", Clock(move_ms=_MOVE_MS), "x", "opponent", [])


def warm_up_command(run: str, speaks: Speaks, seconds: int) -> str:
    """It never fails: what is wrong with the bot is for the check to say."""
    if speaks == "python":
        run = f'{shlex.join(FUNCTION_COMMAND)} "$MAIN"'
    return (
        f"printf %s {shlex.quote(_first_turn(speaks))} | "
        f"timeout --foreground -s KILL {seconds} {run} >/dev/null 2>&1\n"
        f"mkdir -p ~/.cache {KEPT_HOME} && cp -R ~/.cache {KEPT_HOME}"
    )


def _first_turn(speaks: Speaks) -> str:
    if speaks == "python":
        requests = Request(_START), Request(time_left_ms=_MOVE_MS)
        return msgspec.json.Encoder().encode_lines(requests).decode()
    if speaks == "tcp":
        return ""
    dialect = DIALECTS[speaks](_START, None)
    turn = make_turn(_START.game, Position(), [], _START.clock, _MOVE_MS)
    return dialect.greeting() + dialect.question(turn)
