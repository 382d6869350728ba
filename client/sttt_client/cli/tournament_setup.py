"""`sttt tournament create`, `edit` and `delete`."""

from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from sttt_protocol import messages as m
from sttt_protocol.formats import Format
from sttt_protocol.messages.tournament_host import Clearable

from ..errors import ClientError
from ..files import BadFile
from ..sdk.address import Server
from ..text import printable
from ..tournaments import tables
from ..tournaments.roster import Roster, show
from ..tournaments.settings import read_settings
from .common import NAME, Parsed, ask, confirm, run, server_options, yes_option
from .tournament_repair import change
from .tournament_roster import roster_options, tokens_path
from .tournament_terms import FILE, flag, terms, terms_options

_NOT_SETTINGS = ("file", "server", "tls_ca", "unlock", "trace", "dry_run")
_CLEARABLE: dict[str, Clearable] = {flag(field): field for field in get_args(Clearable)} | {
    "opening-moves": "openings"
}


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _events(text: str) -> list[str]:
    return [NAME.convert(part, None, None) for part in _parts(text)]


def house_level(text: str) -> str:
    return text.lower().removeprefix("house:").removeprefix("house-")


def _apply_file(path: Path, options: dict[str, Any]) -> None:
    """Fills in the options that the command line left out, checking each as its flag would."""
    context = click.get_current_context()
    known = {p.name: p for p in context.command.params if p.name and p.name not in _NOT_SETTINGS}
    for key, text in read_settings(path, known, lists=("from", "yardsticks")).items():
        if context.get_parameter_source(key) is not ParameterSource.COMMANDLINE:
            value = str(path.parent / text) if known[key].type is FILE else text
            try:
                options[key] = known[key].type.convert(value, None, None)
            except click.BadParameter as error:
                raise BadFile(f"{path}: {key}: {error.message}") from None


@click.command()
@click.argument("name", type=NAME, required=False)
@click.option("--file", "-f", type=FILE, help="A TOML file with these options as keys.")
@terms_options
@click.option(
    "--from",
    type=Parsed("event[,event...]", _events),
    help="Seed it from these finished tournaments, whose clock and rules it takes by default.",
)
@click.option(
    "--top", type=click.IntRange(1, 4000), help="How many go on from each of their tables."
)
@click.option(
    "--size",
    type=click.IntRange(2, 4000),
    help="Or how many go on in all: each table's winner, and then the best of each next place.",
)
@click.option(
    "--replaces", type=NAME, help="Play this hosted tournament again, and mark it as replaced."
)
@click.option("--dry-run", is_flag=True, help="With --from: only show who would go on.")
@click.option(
    "--yardsticks",
    type=Parsed("bot[,bot...]", lambda text: list(map(house_level, _parts(text)))),
    help="House bots to measure by, in a league or where hosted: house:easy,house:medium.",
)
@click.option("--roster", type=FILE, help="A spreadsheet of entrants: see `import`.")
@roster_options
@server_options
def create(server: Server, file: Path | None, **options: Any) -> None:
    """Create a tournament, from flags or a file. A flag overrides the file.

    It needs a --format. The rules are standard and the clock is 5m+3s (if hosted, 10s+100ms),
    unless you say otherwise. With --from it is a knockout, or after a hosted tournament a round
    robin of each team's last version.

    \b
    Examples:
      sttt tournament create cup --format swiss --rounds 5 --clock 10s+100ms
      sttt tournament create class --format round-robin --roster class.csv
      sttt tournament create final --format knockout --from class --size 4
      sttt tournament create final --from practice
      sttt tournament create final-2 --replaces final
      sttt tournament create --file cup.toml
    """
    if file:
        _apply_file(file, options)
    if not (name := options["name"]):
        raise click.UsageError("Give the tournament's NAME, or a --file that has `name`.")
    if not options["format"] and (earlier := options["replaces"] or (options["from"] or [""])[0]):
        info = ask(server, m.GetStandings(earlier), m.Standings).info
        next_stage = "round-robin" if info.hosted else "knockout"
        options["format"] = info.format if options["replaces"] else next_stage
    if not options["format"]:
        raise click.UsageError(f"Give a --format: {', '.join(get_args(Format))}.")
    for key in "top", "size", "dry_run":
        if options[key] and not options["from"]:
            raise click.UsageError(f"--{flag(key)} needs --from.")
    if options["from"]:
        stage = m.PreviewStage(options["format"], options["from"], options["top"], options["size"])
        _say_who_goes_on(ask(server, stage, m.Stage))
        if options["dry_run"]:
            return
    if options["roster"] or options["from"]:
        if options["entry"] not in (None, "roster"):
            raise click.UsageError(f"With a roster or --from, entry cannot be {options['entry']}.")
        options["entry"] = "roster"
    fields = terms(options, options["format"], options["rules"] or "standard")
    roster = None
    if options["roster"]:
        tokens = tokens_path(name, options["tokens"])
        roster = Roster(options["roster"], tokens, options["column"], options["sheet"])
        show(run(roster.preview, server))
    request = m.CreateTournament(
        name,
        **fields,
        yardsticks=options["yardsticks"],
        replaces=options["replaces"],
        seed_from=options["from"] or None,
        top=options["top"],
        size=options["size"],
    )
    ask(server, request, m.Stage if request.seed_from else m.Ok)
    click.echo(f"Created {name}.")
    if roster:
        try:
            run(roster.enter, server, name)
        except ClientError as error:
            retry = f"sttt tournament import {name} {roster.path}"
            raise ClientError(f"{error}\nTo try again: {retry}") from None
    _say_what_is_next(server, name, " --token TOKEN" if roster else "")


def _say_who_goes_on(stage: m.Stage) -> None:
    names = ", ".join(map(stage.label, stage.entrants))
    click.echo(printable(f"{len(stage.entrants)} go on, by seed: {names}."))
    for remark in stage.remarks:
        click.echo(printable(f"Note: {remark}."), err=True)


def _link(server: Server, info: m.TournamentInfo) -> str:
    page = ask(server, m.GetAddress(), m.Address)
    origin = page.public_url or page.network_url or page.local_url
    return printable(f"{origin}/tournament/{info.name}?code={info.code}")


def _say_what_is_next(server: Server, name: str, token: str) -> None:
    table = ask(server, m.GetStandings(name), m.Standings)
    info = table.info
    for queue in ask(server, m.GetWorkers(), m.Workers).queues if info.hosted else ():
        if queue.tournament == info.name and queue.forecast:
            click.echo(printable(queue.forecast))
    how = "submit PATH" if info.hosted else "bot BOT"
    own = token or " --name NAME" * bool(info.seeded_from)
    if info.hosted and (info.seeded_from or info.replaces):
        click.echo("Each team plays with its last version.")
        if lacking := [row.name for row in table.standings if not (row.version or row.yardstick)]:
            click.echo(printable(f"No working bot yet: {', '.join(map(table.label, lacking))}."))
        closes = f"at {tables.format_time(info.deadline)}" if info.deadline else "at the start"
        click.echo(f"The deadline is {closes}. `sttt tournament extend` gives a team longer.")
    else:
        click.echo(f"Entrants run:  sttt {how} --tournament {name}{own}")
    if info.entry == "roster" and not table.standings:
        click.echo(f"To admit one:  sttt tournament add {name} NAME")
    if info.code:
        click.echo(f"Its link:      {_link(server, info)}")
        click.echo("It is unlisted, and seen only by its entrants and by that link, until you run:")
        click.echo(f"               sttt tournament publish {name}")
    if info.hosted:
        click.echo("You run:       sttt worker")
    if info.starts_at:
        click.echo(f"It starts by itself at {tables.format_time(info.starts_at)}.")
    else:
        click.echo(f"To begin:      sttt tournament start {name}")


@click.command()
@click.argument("name", type=NAME)
@terms_options
@click.option("--clear", type=click.Choice(_CLEARABLE), multiple=True, help="Take this term away.")
@click.option(
    "--seeds",
    type=Parsed("player[,player...]", _parts),
    help="Before the start: these are the first seeds, in this order, and the rest follow.",
)
@server_options
def edit(server: Server, name: str, clear: tuple[str, ...], **options: Any) -> None:
    """Change any term that has not yet had its effect. Entries stay.

    After the start, those are the title, a Swiss's rounds, the end of an arena or a league, the
    clock and break of later rounds, the no-show wait, who may join, third place and the deadline.

    \b
    Examples:
      sttt tournament edit cup --clock 3m+2s
      sttt tournament edit cup --rounds 5
      sttt tournament edit cup --seeds ann,bob
      sttt tournament edit cup --clear start-at
    """
    if not clear and all(value is None for value in options.values()):
        raise click.UsageError("Give a term to change, such as --clock 3m+2s.")
    info = ask(server, m.GetStandings(name), m.Standings).info
    format = options["format"] or info.format
    fields = terms(options, format, options["rules"] or info.rules)
    fields |= {"clear": [_CLEARABLE[one] for one in clear], "seeds": options["seeds"] or None}
    change(server, name, m.EditTournament(name, **fields))


@click.command()
@click.argument("name", type=NAME)
@server_options
def publish(server: Server, name: str) -> None:
    """Let anybody see it, with its entrants' names and games.

    One that has a roster is unlisted until then. To take it back, use `edit --unlisted`.

    \b
    Example:
      sttt tournament publish cup
    """
    ask(server, m.EditTournament(name, published=True), m.Ok)
    click.echo(f"Published {name}: anybody can see its names and games.")


@click.command()
@click.argument("name", type=NAME)
@yes_option
@server_options
def delete(server: Server, name: str, yes: bool) -> None:
    """Erase one that has not started, with its entries. Accounts stay.

    \b
    Example:
      sttt tournament delete cup
    """
    confirm(f"{name} will be deleted for good, with its entries and hand-ins.", yes)
    ask(server, m.DeleteTournament(name), m.Ok)
    click.echo(f"Deleted {name}.")


COMMANDS = [create, edit, publish, delete]
