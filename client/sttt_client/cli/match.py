"""`sttt match`: bots play each other on this machine, with no server."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from sttt_protocol import Clock, NotationError, format_clock
from sttt_protocol.errors import quote

from ..bots.params import parse_param
from ..local.match import plan as plans
from ..local.match.bots import in_a_process, read_bots
from ..local.match.display import play_and_report
from ..local.match.folder import MatchFolder
from ..local.match.openings import MAX_RANDOM_MOVES, read_openings
from ..local.match.plan import GAMES, MOST_SPRT_GAMES, MatchPlan, new_plan
from ..local.match.run import Match
from ..text import note
from .common import (
    CLOCK,
    RULES,
    Parsed,
    json_option,
    parse_clock_or_preset,
    print_json,
    sandbox_option,
    sandboxed,
    trace_option,
)
from .completion import complete_bot
from .elo import sprt_option

_FOLDER = click.Path(file_okay=False, path_type=Path)


def _parse_param_of(text: str) -> tuple[str, str, Any]:
    who = text.partition("=")[0].rpartition(":")[0]
    return who, *parse_param(text.removeprefix(f"{who}:"))


def _parse_clock_of(text: str) -> tuple[str, Clock]:
    who, _, clock = text.rpartition("=")
    if not who:
        raise NotationError(f"{quote(text)} is not NAME=CLOCK, as in quick=50ms/move")
    return who, parse_clock_or_preset(clock)


@click.command()
@click.argument("bots", nargs=-1, metavar="BOT BOT...", shell_complete=complete_bot)
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Games for each pairing of two bots: {GAMES}, or up to {MOST_SPRT_GAMES} with --sprt.",
)
@click.option("--rules", type=RULES, help="The rule set; standard by default.")
@click.option(
    "--clock",
    type=CLOCK,
    help="Such as 100ms/move, or a contest's: codingame, riddles, uabc. "
    f"By default {format_clock(plans.CLOCK)}.",
)
@click.option(
    "--param",
    "params",
    type=Parsed("[name:]key=value", _parse_param_of),
    multiple=True,
    help="Set a parameter of one bot, or of all. May be repeated.",
)
@click.option(
    "--clock-of",
    "clocks",
    type=Parsed("name=clock", _parse_clock_of),
    multiple=True,
    help="Give one bot a clock of its own.",
)
@sprt_option
@click.option("--gauntlet", is_flag=True, help="Only the first bot plays each of the others.")
@click.option(
    "--opening-moves",
    type=click.IntRange(1, MAX_RANDOM_MOVES),
    metavar="N",
    help="Start each pair of games after N random moves.",
)
@click.option(
    "--openings",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Start each pair of games from the next line of this file, such as `e5 e4` or a position.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="Repeat the same random openings, and seed house bots and Python's `random`.",
)
@click.option(
    "--concurrency",
    "-j",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Games at once; by default one for each core.",
)
@click.option("--out", type=_FOLDER, help="Save the match here, and not under STTT_HOME.")
@click.option("--resume", type=_FOLDER, help="Go on with a saved match. --games may extend it.")
@click.option(
    "--ratings",
    type=_FOLDER,
    help="Add the bots to the rating list in this folder of matches, playing only what is missing.",
)
@sandbox_option
@trace_option
@json_option
def match(
    bots: tuple[str, ...],
    params: tuple[tuple[str, str, Any], ...],
    clocks: tuple[tuple[str, Clock], ...],
    concurrency: int | None,
    out: Path | None,
    resume: Path | None,
    ratings: Path | None,
    trace: bool,
    as_json: bool,
    **terms: Any,
) -> None:
    """Find out which bot is stronger. They play pairs of games with sides swapped.

    A BOT is house:LEVEL (house:3, house:medium), a Python file, or a command after codingame:,
    riddles:, uabc: or tcp:. NAME=BOT names it. Three or more play a round robin.

    \b
    Examples:
      sttt match bot.py house:easy --games 200
      sttt match new.py old.py --sprt 0,20 --opening-moves 4
      sttt match deep=bot.py bot.py --param deep:depth=4
      sttt match codingame:./bot "tcp:node bot.js" --rules majority
    """
    as_data = print_json if as_json else None
    if resume:
        games = terms.pop("games")
        if any([bots, params, clocks, out, ratings, *terms.values()]) or terms["seed"] is not None:
            raise click.UsageError(
                "a resumed match keeps its bots and terms: with --resume give only "
                "--games, --concurrency, --trace or --json"
            )
        with closing(MatchFolder.reopen(resume)) as folder:
            plan, went_back = folder.resume_plan(games)
            if not went_back:
                note(f"Warning: the match began in {plan.directory}, which is gone: it runs here.")
            play_and_report(_make(plan), folder, concurrency, as_data, bar=not trace)
        return
    specs, settings = read_bots(bots, params, clocks)
    file = terms["openings"]
    terms["openings"] = read_openings(file, terms["rules"] or "standard") if file else []
    if ratings:
        if out or terms["sprt"] or terms["gauntlet"]:
            raise click.UsageError("--ratings cannot be used with --out, --sprt or --gauntlet")
        from ..local.match.rating_games import add_versions, print_ratings, warn_of_gaps  # numpy

        listed = add_versions(ratings, specs, settings, terms, _make, concurrency, bar=not trace)
        if as_json:
            print_json({"ratings": listed.rows()})
        else:
            print_ratings(listed)
        warn_of_gaps(listed)
        return
    new = _make(new_plan(specs, settings, **terms))
    with closing(MatchFolder.create(out)) as folder:
        play_and_report(new, folder, concurrency, as_data, bar=not trace)


def _make(plan: MatchPlan) -> Match:
    return Match(plan, sandboxed().player if plan.sandbox else in_a_process)
