"""Calling a bot's function, and telling its author what went wrong."""

import difflib
import traceback
from pathlib import Path

from sttt_protocol import Clock, Position
from sttt_protocol.errors import quote
from sttt_protocol.integers import integer

from ..turn import BotFunction, Turn
from .base import BotFailure, IllegalAnswer

_OUR_FOLDER = str(Path(__file__).parent)
_MOST_FRAMES = 12
_MOST_CHARACTERS = 300
_GIVEN_TO_A_BOT = {Turn: "turn", Position: "position", Clock: "clock"}


def call_bot(function: BotFunction, turn: Turn) -> int:
    """Raises BotFailure for an exception, and IllegalAnswer for what is not an integer."""
    try:
        answer = function(turn)
    except BaseException as error:  # sys.exit() in a bot is a crash like any other
        raise BotFailure(explain_exception(error)) from None
    try:
        return integer(answer)
    except TypeError:
        problem = f"it returned {quote(answer)}; a move is one of `turn.legal`"
        raise IllegalAnswer(problem, quote(answer)) from None


def explain_exception(error: BaseException) -> str:
    """One line that says what was raised and where, and then the traceback without our frames."""
    report = traceback.TracebackException.from_exception(error)
    theirs = [f for f in report.stack if not f.filename.startswith((_OUR_FOLDER, "<frozen"))]
    report.stack[:] = theirs[-_MOST_FRAMES:]
    where = ""
    if isinstance(error, SyntaxError) and error.filename:
        where = f" at {Path(error.filename).name}:{error.lineno}"
    elif theirs:
        # The last line that ran may be a library's, which the author cannot mend.
        folder = str(Path(theirs[0].filename).parent)
        frame = [frame for frame in theirs if frame.filename.startswith(folder)][-1]
        where = f" at {Path(frame.filename).name}:{frame.lineno}"
    said = _advice(error) or str(report).partition("\n")[0][:_MOST_CHARACTERS]
    summary = f"it raised {type(error).__name__}{where}{': ' if said else ''}{said}"
    return f"{summary}\n{''.join(report.format()).rstrip()}"


def _advice(error: BaseException) -> str | None:
    """For the mistakes of somebody who has guessed at what a turn holds."""
    match error:
        case AttributeError(name=str(name), obj=thing) if type(thing) in _GIVEN_TO_A_BOT:
            noun = _GIVEN_TO_A_BOT[type(thing)]
            known = [each for each in dir(thing) if not each.startswith("_")]
            within = [each for each in known if name.startswith(each)]
            if close := within or difflib.get_close_matches(name, known, 1, cutoff=0.7):
                return f"a {noun} has no `{name}`. Did you mean `{noun}.{close[0]}`?"
            return f"a {noun} has no `{name}`. Use one of these: {', '.join(known)}."
        case TypeError(args=("'Turn' object is not subscriptable",)):
            return "a turn is not a list or a dict. Write `turn.legal`, with a dot."
        case SyntaxError(msg=str(message)):
            return message
    return None
