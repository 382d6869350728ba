"""`sttt tournament`, and those of its commands that only look."""

import json
import sys
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

import click
import msgspec
from rich.console import Console, RenderableType

from sttt_protocol import messages as m

from ..address import Server
from ..errors import ClientError
from ..history import all_games
from ..hosting import charts, exports, fetch, live, tables
from . import tournament_control, tournament_setup
from .common import NAME, as_host, ask, json_option, look, print_json, run, server_options

_name = click.argument("name", type=NAME)
_UNLIMITED = 100_000


@click.group(commands=[*tournament_setup.COMMANDS, *tournament_control.COMMANDS])
def tournament() -> None:
    """Create, run and follow tournaments.

    Anybody may look. The rest is for the host, whose token is found on the server's own machine,
    or else taken from STTT_ADMIN_TOKEN.

    \b
    Example:
      sttt tournament create cup --format swiss --clock 10s+100ms
      sttt bot house:easy --name alpha --tournament cup      (each entrant)
      sttt tournament start cup
      sttt tournament watch cup
      sttt tournament export cup
    """


def _width() -> int | None:
    return Console().width if sys.stdout.isatty() else None


def _show_standings(table: m.Standings) -> None:
    _show(tables.standings_view(table, width=_width()), wide=True)


def _show(what: RenderableType, *, wide: bool = False) -> None:
    """What is piped or `wide` keeps its own width, so that no cell is cut short."""
    console = Console(width=_UNLIMITED if wide or not sys.stdout.isatty() else None)
    with console.capture() as captured:
        console.print(what)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


@tournament.command("list")
@json_option
@server_options
def list_tournaments(server: Server, as_json: bool) -> None:
    """List the tournaments, the current ones first.

    \b
    Example:
      sttt tournament list
    """
    found = ask(server, m.GetTournaments(), m.Tournaments)
    if as_json:
        print_json(found)
    else:
        _show(tables.tournaments_table(found.tournaments) if found.tournaments else "None yet.")


@tournament.command()
@_name
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@server_options
def standings(server: Server, name: str, as_json: bool, as_csv: bool) -> None:
    """Show the table; before the start, who is connected.

    \b
    Example:
      sttt tournament standings cup --json
    """
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    table = ask(server, m.GetStandings(name), m.Standings)
    if as_json:
        print_json(exports.standings_data(table))
    elif as_csv:
        click.echo(exports.standings_csv(table), nl=False)
    else:
        _show_standings(table)


async def _results(
    server: Server, name: str, round_number: int | None = None
) -> tuple[m.Standings, Sequence[m.Pairing]]:
    async with look(server) as connection:
        found = await fetch.all_pairings(connection, name, round_number)
        # Second, so that the table is the newer of the two.
        return await connection.request(m.GetStandings(name), m.Standings), found


@tournament.command()
@_name
@click.option("--round", "round_number", type=click.IntRange(1, 10**6), help="Only this round.")
@json_option
@server_options
def pairings(server: Server, name: str, round_number: int | None, as_json: bool) -> None:
    """Show who plays whom, with each game's id and result.

    \b
    Example:
      sttt tournament pairings cup --round 2
    """
    _, found = run(_results, server, name, round_number)
    if as_json:
        print_json({"pairings": found})
    else:
        _show(tables.pairings_table(found) if found else "No pairings yet.")


@tournament.command()
@_name
@server_options
def crosstable(server: Server, name: str) -> None:
    """Show each entrant's score against each opponent.

    With a column for each round, `1.5 v7` is 1.5 points against the entrant on line 7.
    For the same as data, use `pairings --json`.

    \b
    Example:
      sttt tournament crosstable cup
    """
    _show(charts.crosstable(*run(_results, server, name), _width()), wide=True)


@tournament.command()
@_name
@server_options
def bracket(server: Server, name: str) -> None:
    """Draw a knockout's bracket. For the same as data, use `pairings --json`.

    \b
    Example:
      sttt tournament bracket cup
    """
    table, found = run(_results, server, name)
    if table.info.format != "knockout":
        raise ClientError(f"{name} is not a knockout: try `sttt tournament crosstable {name}`")
    drawn = charts.bracket(found, _width()) if found else "The bracket is drawn at the start."
    _show(drawn, wide=True)


@tournament.command()
@_name
@server_options
def watch(server: Server, name: str) -> None:
    """Show a live table until the end. Ctrl-C stops only the watching.

    \b
    Example:
      sttt tournament watch cup
    """
    _show_standings(run(live.follow, server, name, Console()))


@tournament.command()
@_name
@json_option
@server_options
def log(server: Server, name: str, as_json: bool) -> None:
    """Show the record of no-shows and of what the host did.

    \b
    Example:
      sttt tournament log cup
    """

    async def read() -> list[m.TournamentLogEntry]:
        async with as_host(server) as connection:
            return await fetch.whole_log(connection, name)

    if as_json:
        print_json({"entries": run(read)})
    else:
        _show(tables.log_table(run(read)))


@tournament.command()
@_name
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to; NAME-results by default.",
)
@server_options
def export(server: Server, name: str, output: Path | None) -> None:
    """Write the standings, pairings and all games to a folder.

    The files are standings.csv, standings.json, pairings.json and games.jsonl.

    \b
    Example:
      sttt tournament export cup --output results
    """
    folder = output or Path(f"{name}-results")
    table, found = run(_results, server, name)
    texts = {
        "standings.csv": exports.standings_csv(table),
        "standings.json": json.dumps(exports.standings_data(table), indent=2) + "\n",
        "pairings.json": json.dumps({"pairings": msgspec.to_builtins(found)}, indent=2) + "\n",
    }
    draft = folder / ".games.jsonl.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            count = run(_write_games, server, name, draft)
            draft.replace(folder / "games.jsonl")
        finally:
            draft.unlink(missing_ok=True)
        for file, text in texts.items():
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ClientError(f"cannot write to {folder}: {error.strerror}") from None
    so_far = "" if table.info.status == "finished" else f" ({name} is {table.info.status})"
    click.echo(f"Wrote the standings, the pairings and {count} games to {folder}{so_far}.")


async def _write_games(server: Server, name: str, path: Path) -> int:
    count, query = 0, m.GetGames(tournament=name, oldest_first=True, limit=500)
    async with look(server) as connection, aclosing(all_games(connection, query)) as records:
        with path.open("wb") as file:
            async for record in records:
                file.write(msgspec.json.encode(record) + b"\n")
                count += 1
    return count
