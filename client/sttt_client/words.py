"""How the game is put into words, on the full screen, line by line and in reports."""

from sttt_protocol import Clock, GameRecord, Position, Result, Rules, format_clock, format_move
from sttt_protocol.clock import NO_CLOCK

from .text import printable

BOARD_NAMES = (
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
)
_REASONS = {
    "line": "three boards in a line",
    "five_boards": "five boards won",
    "majority": "more boards at the end",
    "no_moves": "no move is left",
    "resign": "{loser} resigned",
    "timeout": "{loser} ran out of time",
    "forfeit": "{loser} forfeited",
    "agreement": "both players agreed",
    "abandoned": "{loser} left the game",
    "aborted": "it was aborted",
    "no_start": "a player never moved",
    "taken_back": "a move was taken back",
    "host": "the host stopped it",
    "server_error": "the server failed",
    "set_aside": "the host has put an earlier step of the tournament right, so it no longer counts",
    "worker_lost": "its worker was lost, so it is played again",
}
_UNRATED = {
    "no_move": " It is not rated, since a side never moved.",
    "repeats": " It is not rated: these two have had their rated games for the day.",
    "host": " The host has taken back its rating.",
}
_GOALS: dict[Rules, str] = {
    "standard": "Win the game with three boards in a line, or with any five boards.",
    "classic": "Win the game with three boards in a line.",
    "majority": "Win the game with three boards in a line, or with more boards at the end.",
}


def rules_help(rules: Rules) -> list[str]:
    return [
        "Three in a row wins a small board. " + _GOALS[rules],
        "The cell that you pick sends your opponent to the matching board: play a top right "
        "cell, and they must play in the top right board.",
        "A won or full board is closed. Whoever is sent there may play in any open board.",
    ]


def describe_result(record: GameRecord, viewer: str | None = None) -> str:
    """`viewer` is the side that is to be called "you"."""
    names = {"x": record.x, "o": record.o}
    if viewer:
        names[viewer] = "you"
    if record.result in names:
        verdict = "You win" if record.result == viewer else f"{names[record.result]} wins"
    else:
        verdict = {"draw": "Draw", "void": "No result"}.get(record.result or "", "Not finished")
    if not record.reason:
        return printable(f"{verdict}.")
    reason = _REASONS.get(record.reason, record.reason.replace("_", " "))
    if record.crashed:
        reason = "{loser} crashed"
    elif record.reason == "abandoned" and record.result == "void":
        reason = "both players left"
    loser = names["o" if record.result == "x" else "x"]
    remark = _UNRATED.get(record.unrated or "", "")
    if record.corrected == "void":
        remark += " It has been set aside, and counts for nothing in its tournament."
    elif record.corrected:
        counts = f"won by {names[record.corrected]}" if record.corrected in names else "drawn"
        remark += f" The host has corrected it to count as {counts}."
    return printable(f"{verdict}: {reason.replace('{loser}', loser)}.{remark}")


def describe_terms(rules: str, clock: Clock | None, rated: bool) -> str:
    timing = ["no clock" if clock == NO_CLOCK else format_clock(clock)] if clock else []
    return ", ".join([rules, *timing, *["rated"] * rated])


def where_to_play(position: Position) -> str:
    if position.target is None:
        return "any open board"
    return f"the {BOARD_NAMES[position.target]} board"


def why_not(position: Position, move: int) -> str | None:
    """What is wrong with a move, for a person, who knows no board by its number."""
    if move in position.legal:
        return None
    if position.board_result(move // 9):
        return f"That board is closed: play in {where_to_play(position)}."
    if position.mark(move):
        return f"{format_move(move)} is taken."
    return f"{format_move(move)} is out of reach: play in {where_to_play(position)}."


def clock_face(ms: int) -> str:
    """Shows tenths when time is short."""
    if ms < 10_000:
        return f"0:0{ms // 1000}.{ms // 100 % 10}"
    minutes, seconds = divmod(ms // 1000, 60)
    if minutes < 60:
        return f"{minutes}:{seconds:02}"
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def think_time(ms: int) -> str:
    if ms < 1000:
        return f"{ms}ms"
    return f"{ms / 1000:.1f}s" if ms < 99_950 else f"{ms // 1000}s"


def describe_score(x_score: float, proven: Result | None, *, whose: bool = False) -> str:
    """The engine's view: X's expected points, or else the result that it has proven."""
    if proven:
        return "draw" if proven == "draw" else f"{proven.upper()} wins"
    return f"{x_score:.0%}{' for X' * whose}"
