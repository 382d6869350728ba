"""`sttt submit`."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import get_args

import click

from sttt_protocol.messages.submissions import Speaks

from ..sdk.address import Server
from ..submissions import actions
from ..submissions.team import Team, open_as_host, open_team
from .common import NAME, PLAYER, TEXT, json_option, print_json, run, server_options, token_option

_NUMBER = click.IntRange(1, 1_000_000)


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--tournament", type=NAME, required=True, envvar="STTT_TOURNAMENT", help="A hosted tournament."
)
@token_option
@click.option("--name", type=PLAYER, help="Your account. A new name is registered.")
@click.option(
    "--speaks",
    type=click.Choice(get_args(Speaks), case_sensitive=False),
    help="How the bot is talked to. By default this is worked out from its source.",
)
@click.option(
    "--try",
    "against",
    type=TEXT,
    metavar="OPPONENT",
    help="Hand nothing in, and play a test game against house:easy or the like, or against the "
    "version with this number. Without PATH, your current version plays it.",
)
@click.option("--no-wait", is_flag=True, help="Do not wait while it is built and checked.")
@click.option("--list", "versions", is_flag=True, help="List your versions.")
@click.option("--show", type=_NUMBER, metavar="N", help="Show how version N's build went.")
@click.option("--use", type=_NUMBER, metavar="N", help="Go back to version N.")
@click.option("--download", type=_NUMBER, metavar="N", help="Save version N in a new folder.")
@click.option("--games", is_flag=True, help="List your games, with their time, CPU and memory.")
@click.option("--game", type=TEXT, metavar="ID", help="Show what your bot wrote in one game.")
@click.option("--team", type=PLAYER, help="For the host or a helper: act for this team.")
@json_option
@server_options
def submit(
    path: Path | None,
    tournament: str,
    token: str | None,
    name: str | None,
    speaks: Speaks | None,
    against: str | None,
    no_wait: bool,
    versions: bool,
    show: int | None,
    use: int | None,
    download: int | None,
    games: bool,
    game: str | None,
    team: str | None,
    as_json: bool,
    server: Server,
) -> None:
    """Hand a bot in to a hosted tournament: a file, a folder or a zip.

    It may be a whole project, in Python, C, C++, Rust, Go, Java or JavaScript. The command waits
    while it is built and checked, and exits 1 if that fails; your last good version plays on.

    \b
    Examples:
      sttt submit my-bot --tournament class --token TOKEN
      sttt submit my-bot --tournament class --try house:easy
      sttt submit --tournament class --list
      sttt submit --tournament class --games
    """
    asked: list[Callable[[Team], Awaitable[actions.Answer]]] = []
    if against is not None:
        asked.append(partial(actions.try_bot, path=path, speaks=speaks, against=against))
    elif path:
        asked.append(partial(actions.hand_in, path=path, speaks=speaks, wait=not no_wait))
    asked += [actions.list_versions] * versions + [actions.list_games] * games
    for action, value in (
        (actions.show_version, show),
        (actions.use_version, use),
        (actions.download, download),
    ):
        asked += [partial(action, number=value)] if value else []
    asked += [partial(actions.show_game, game=game)] if game else []
    if len(asked) != 1:
        raise click.UsageError(
            "give PATH, or one of --try, --list, --show, --use, --download, --games, --game"
        )

    async def act() -> actions.Answer:
        if team:
            opening = open_as_host(server, tournament, name=team)
        else:
            opening = open_team(server, tournament, name=name, token=token, may_register=bool(path))
        async with opening as found:
            await actions.tell_news(found)
            return await asked[0](found)

    answer = run(act)
    if as_json:
        print_json(answer.data)
    else:
        answer.show()
    raise click.exceptions.Exit(int(answer.failed))
