"""The flags that `sttt tournament create` and `edit` share."""

import unicodedata
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from sttt_protocol import NotationError, Rules
from sttt_protocol.clock import DAY_MS, format_duration, parse_duration
from sttt_protocol.formats import FORMATS, OWN_SETTINGS, Format
from sttt_protocol.messages.tournament_host import MAX_OPENING_MOVES, MAX_OPENINGS
from sttt_protocol.messages.tournaments import Entry

from ..files import BadFile
from ..local.match.openings import MAX_RANDOM_MOVES, read_openings
from ..tournaments.settings import parse_start
from .common import Parsed, clock_option, rules_option

FILE = click.Path(dir_okay=False, path_type=Path)
_LONGEST_NOTE = 200

# The fields whose flags have other names.
FLAGS = {
    "duration_ms": "duration",
    "round_break_ms": "round_break",
    "no_show_ms": "no_show",
    "starts_at": "start_at",
    "ends_at": "until",
}
_FIELDS = [
    *("format", "title", "rules", "clock", "rounds", "games_per_pairing", "entry", "rated"),
    "published",
    *("groups", "third_place", "opening_moves", "hosted", "deadline", "allow_engine", *FLAGS),
]


def _note(text: str) -> str | None:
    text = " ".join(text.split())
    if len(text) > _LONGEST_NOTE:
        raise NotationError(f"it is longer than {_LONGEST_NOTE} characters")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise NotationError("it is not plain text")
    return text or None


def _duration(least: int, most: int) -> Parsed:
    def duration(text: str) -> int:
        ms = 0 if text == "0" else parse_duration(text)
        if not least <= ms <= most:
            raise NotationError(f"give from {format_duration(least)} to {format_duration(most)}")
        return ms

    return Parsed("duration", duration)


NOTE = Parsed("text", _note)
TIME = Parsed("time", lambda text: int(parse_start(text, datetime.now()).timestamp() * 1000))

_OPTIONS = [
    click.option("--format", type=click.Choice(get_args(Format), False), help="Who meets whom."),
    click.option("--title", type=NOTE, help="A longer name, to show."),
    rules_option,
    clock_option,
    click.option(
        "--rounds", type=click.IntRange(1, 1000), help="For a Swiss; by default, to suit the field."
    ),
    click.option(
        "--games-per-pairing",
        type=click.IntRange(1, 200),
        help="2 by default; in a hosted round robin, enough for 200 games a team.",
    ),
    click.option(
        "--start-at", type=TIME, help="Start by itself at '2030-05-01 18:00', at 18:00, or in 10m."
    ),
    click.option(
        "--duration",
        type=_duration(1, 366 * DAY_MS),
        help="How long an arena (30m by default) or a league goes on pairing, such as 28d.",
    ),
    click.option("--until", type=TIME, help="Or when a league ends. With neither, until `stop`."),
    click.option(
        "--round-break",
        type=_duration(0, 49 * DAY_MS),
        help="The break between rounds, such as 2m or 7d; in a league, between pairings.",
    ),
    click.option(
        "--no-show",
        type=_duration(0, DAY_MS),
        help="The wait before an absentee forfeits; 60s by default.",
    ),
    click.option(
        "--entry",
        type=click.Choice(get_args(Entry), False),
        help="Who may join: anybody (the default), accounts, or those whom the host enters (the "
        "default if it is hosted).",
    ),
    click.option(
        "--rated/--unrated",
        default=None,
        help="Whether games between accounts are rated. By default, unless it is hosted.",
    ),
    click.option(
        "--published/--unlisted",
        default=None,
        help="Whether anybody may see it. By default, unless it has a roster.",
    ),
    click.option(
        "--groups",
        type=click.IntRange(2, 26),
        help="Split a round robin or a Swiss into so many groups, by seed.",
    ),
    click.option(
        "--third-place/--no-third-place", default=None, help="A knockout's match for third place."
    ),
    click.option(
        "--opening-moves",
        type=click.IntRange(0, MAX_RANDOM_MOVES),
        help="Begin each two games from a built-in opening of this length; "
        "4 is balanced, and the default where hosted.",
    ),
    click.option("--openings", type=FILE, help="Or from this file's: one a line, as in `e5 e4`."),
    click.option(
        "--hosted/--no-hosted", default=None, help="Teams hand bots in, and workers play them."
    ),
    click.option("--deadline", type=TIME, help="When a hosted tournament's hand-ins end."),
    click.option(
        "--allow-engine/--no-allow-engine",
        default=None,
        help="Let handed-in bots import the house's engine, to play with weights of their own.",
    ),
]


def terms_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def flag(field: str) -> str:
    return FLAGS.get(field, field).replace("_", "-")


def terms(options: dict[str, Any], format: str, rules: Rules) -> dict[str, Any]:
    """The fields for a request, less those that the format does not take."""
    for field in OWN_SETTINGS:
        key = FLAGS.get(field, field)
        if options.get(key) and field not in FORMATS[format].settings:
            click.echo(f"Ignoring --{flag(field)}: the format {format} has none.", err=True)
            options[key] = None
    for one, other in ("duration", "until"), ("opening_moves", "openings"):
        if options[one] and options[other]:
            raise click.UsageError(f"Give --{flag(one)} or --{flag(other)}, not both.")
    fields = {field: options[FLAGS.get(field, field)] for field in _FIELDS}
    if path := options["openings"]:
        found = fields["openings"] = read_openings(path, rules)
        if len(found) > MAX_OPENINGS or max(map(len, found)) > MAX_OPENING_MOVES:
            raise BadFile(
                f"{path}: a tournament takes {MAX_OPENINGS} openings of {MAX_OPENING_MOVES} moves"
                " at most"
            )
    return fields
