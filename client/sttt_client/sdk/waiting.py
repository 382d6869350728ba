"""What a tournament's entrant is waiting for, in words."""

from sttt_protocol.messages import EntryStatus

from ..text import printable

# For each thing awaited: the sentence, and how it goes on if the time is known.
_WAITS = {
    "host": ("Waiting for the host to start {name}", ""),
    "start_time": ("{name} has not begun", ": it starts in {left}"),
    "entrants": ("{name} starts when there are enough entrants", ""),
    "break": ("There is a break between rounds", ": the next starts in {left}"),
    "last_games": ("{name} is waiting for its last games to end", ""),
    "pause": ("The host has paused {name}", ", with {left} left to play"),
    "opponent": ("Waiting for {opponent}, who is not connected", " and forfeits in {left}"),
    "busy": ("Your game against {opponent} starts when you are both free", ""),
    "worker": ("Waiting for a worker to play your game against {opponent}", ""),
    "bye": ("You have a bye: waiting for the others to finish this round", ""),
    "round": ("Waiting for the others to finish this round", ""),
    "pairing": ("Waiting for a free opponent", "; {name} ends in {left}"),
}
_OUT = {
    "eliminated": "You are out of {name}. Your place is told at its end.",
    "withdrawn": "You have been withdrawn from {name}.",
    "disqualified": "You have been disqualified from {name}.",
}


def describe_wait(status: EntryStatus, seconds_since: float = 0) -> str | None:
    """None if it awaits nothing that is known here."""
    opponent = status.label(status.opponent) if status.opponent else "your opponent"
    fields = {"name": status.info.name, "opponent": opponent}
    if status.status in _OUT:
        return printable(_OUT[status.status].format_map(fields))
    if status.waiting_for not in _WAITS:
        return None
    text, timed = _WAITS[status.waiting_for]
    if status.left_ms is not None:
        passed = 0 if status.waiting_for == "pause" else seconds_since
        text, fields["left"] = text + timed, _roughly(status.left_ms / 1000 - passed)
    return printable(f"{text.format_map(fields)}.")


def _roughly(seconds: float) -> str:
    for unit, size in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * size:
            return f"{round(seconds / size)} {unit}"
    return f"{max(0, round(seconds))} s"
