"""`sttt tournament`, and those of its commands that only look."""

from pathlib import Path

import click
from rich.console import Console

from sttt_protocol import messages as m
from sttt_protocol.results import standings_csv, standings_data

from ..errors import ClientError
from ..sdk.address import Server
from ..tables import show, terminal_width
from ..text import printable
from ..tournaments import brackets, charts, exports, fetch, live, tables
from ..tournaments.history import history_chart, history_csv
from . import (
    tournament_control,
    tournament_repair,
    tournament_roster,
    tournament_setup,
    tournament_teaching,
)
from .common import NAME, PLAYER, ask, json_option, print_json, run, server_options

_name = click.argument("name", type=NAME)


@click.group(
    commands=[
        *tournament_setup.COMMANDS,
        *tournament_roster.COMMANDS,
        *tournament_control.COMMANDS,
        *tournament_repair.COMMANDS,
        *tournament_teaching.COMMANDS,
    ]
)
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


def _show_standings(table: m.Standings) -> None:
    show(tables.standings_view(table, width=terminal_width()), wide=True)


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
        print_json({"tournaments": found.tournaments})
    else:
        show(tables.tournaments_table(found.tournaments) if found.tournaments else "None yet.")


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
        print_json(standings_data(table))
    elif as_csv:
        click.echo(standings_csv(table), nl=False)
    else:
        _show_standings(table)


@tournament.command()
@_name
@click.option("--round", "round_number", type=click.IntRange(1, 10**6), help="Only this round.")
@click.option("--latest", type=click.IntRange(1, 1000), help="Only the last so many.")
@json_option
@server_options
def pairings(
    server: Server, name: str, round_number: int | None, latest: int | None, as_json: bool
) -> None:
    """Show who plays whom, with each game's id and result.

    \b
    Example:
      sttt tournament pairings cup --round 2
    """
    table, found = run(fetch.results, server, name, round_number, latest)
    if as_json:
        print_json({"pairings": found})
    else:
        show(tables.pairings_table(found, table) if found else "No pairings yet.")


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
    show(
        charts.crosstable(*run(fetch.results, server, name), terminal_width()),
        wide=True,
    )


@tournament.command()
@_name
@json_option
@server_options
def bracket(server: Server, name: str, as_json: bool) -> None:
    """Draw the bracket of a knockout or a double elimination.

    \b
    Example:
      sttt tournament bracket cup
    """
    matches, table = run(fetch.bracket, server, name)
    if not table.info.traits.bracket:
        raise ClientError(f"{name} is not a knockout: try `sttt tournament crosstable {name}`")
    if as_json:
        print_json({"matches": matches})
    elif matches:
        show(brackets.bracket(matches, table, terminal_width()), wide=True)
    else:
        show("The bracket is drawn at the start.")


@tournament.command()
@_name
@click.argument("players", type=PLAYER, nargs=-1)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@server_options
def history(
    server: Server, name: str, players: tuple[str, ...], as_json: bool, as_csv: bool
) -> None:
    """Chart a league's ratings over time: of the ten best, or of up to 20 PLAYERS.

    \b
    Example:
      sttt tournament history league team-7 house-medium
    """
    if not ask(server, m.GetStandings(name), m.Standings).info.traits.fitted:
        raise ClientError(f"{name} is not a league, so it has no ratings of its own")
    found = ask(server, m.GetLeagueHistory(name, list(players)), m.LeagueHistory)
    known = {
        name.casefold() for line in found.lines for name in (line.name, found.label(line.name))
    }
    if missing := [player for player in players if player.casefold() not in known]:
        raise ClientError(f"{missing[0]} is not in {name}")
    if as_json:
        print_json(found)
    elif as_csv:
        click.echo(history_csv(found), nl=False)
    else:
        show(history_chart(found), wide=True)


@tournament.command()
@_name
@json_option
@server_options
def corrections(server: Server, name: str, as_json: bool) -> None:
    """Show the results that the host has corrected, and why.

    \b
    Example:
      sttt tournament corrections cup
    """
    found = run(fetch.corrections, server, name)
    if as_json:
        print_json({"corrections": found})
    else:
        show(tables.log_table(found) if found else "No result has been corrected.")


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
    entries = run(fetch.whole_log, server, name)
    if as_json:
        print_json({"entries": entries})
    else:
        show(tables.log_table(entries))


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
    """Write the results to two folders: one to publish, and one for the host alone.

    public/ has the standings, the pairings and all games, as files and as a site with replays.
    private/ has the results with the roster's columns, the record, and of a hosted tournament the
    teams' sources.

    \b
    Example:
      sttt tournament export cup --output results
    """
    folder = output or Path(f"{name}-results")
    info = ask(server, m.GetStandings(name), m.Standings).info
    run(exports.export_public, server, name, folder / "public")
    so_far = "" if info.status == "finished" else f" so far ({name} is {info.status})"
    click.echo(f"{folder / 'public'} has the results{so_far}, to publish. Open its index.html.")
    click.echo(printable(run(exports.export_private, server, info, folder / "private")))
