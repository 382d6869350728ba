"""What `sttt submit` can be asked for. Each gives its answer as data, and a way to show it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from sttt_protocol import messages as m
from sttt_protocol.messages.submissions import Speaks

from ..errors import ClientError
from ..text import note, printable
from . import archives, game_reports, tables
from .sources import folder_name
from .team import Team

_GAMES_LISTED = 1000


class Answer(NamedTuple):
    data: object
    show: Callable[[], None]
    failed: bool = False


async def tell_news(team: Team) -> None:
    tables.tell_news(await team.ask(m.GetVersions, m.Versions))


async def hand_in(team: Team, path: Path, speaks: Speaks | None, wait: bool) -> Answer:
    name, data = archives.pack(path, team.link.limits.hand_in_bytes)
    found = await team.hand_in(name, data, speaks)
    [version] = found.versions
    what = f"{version.file_name}, {tables.size(version.size)}, SHA-256 {version.sha256[:12]}"
    note(f"Handed in version {version.number} of {found.label(found.team)}: {what}")
    return _verdict(await team.wait_for(version.number) if wait else found)


async def show_version(team: Team, number: int) -> Answer:
    return _verdict(await team.ask(m.GetVersions, m.Versions, version=number))


def _verdict(found: m.Versions) -> Answer:
    [version] = found.versions
    state = version.state if version.state in ("passed", "failed") else f"is {version.state}"
    how = f" ({version.language}, speaks {version.speaks})" if version.language else ""
    plays = "It plays." if tables.plays(found, version) else tables.what_plays(found)
    text = f"{version.words or ''}\n\nVersion {version.number} {state}{how}. {plays}".strip()
    return Answer(found, partial(click.echo, printable(text, keep="\n\t")), state == "failed")


async def list_versions(team: Team) -> Answer:
    found = await team.ask(m.GetVersions, m.Versions)
    return Answer(found, partial(tables.print_versions, found))


async def use_version(team: Team, number: int) -> Answer:
    await team.ask(m.UseVersion, m.Ok, version=number)
    found = await team.ask(m.GetVersions, m.Versions)
    return Answer(found, partial(click.echo, tables.what_plays(found)))


async def download(team: Team, number: int) -> Answer:
    found = await team.ask(m.GetVersions, m.Versions, version=number)
    folder = Path(f"{folder_name(found.team)}-version-{number}")
    await team.save(found.versions[0], folder)
    return Answer({"folder": str(folder)}, partial(click.echo, f"Saved it in {folder}"))


async def list_games(team: Team) -> Answer:
    found = await team.reports(_GAMES_LISTED)
    return Answer({"reports": found.reports}, partial(game_reports.print_list, found))


async def show_game(team: Team, game: str) -> Answer:
    if game.startswith("test-"):
        return _test_result(await team.wait_for_test_game(game))
    found = await team.ask(m.GetBotReports, m.BotReports, game=game)
    return Answer(found.reports[0], partial(game_reports.print_one, found))


async def try_bot(team: Team, path: Path | None, speaks: Speaks | None, against: str) -> Answer:
    """Without a path, the version that plays."""
    if path:
        name, data = archives.pack(path, team.link.limits.hand_in_bytes)
        bot = {"upload": await team.upload(name, data, speaks, to_try=True)}
    elif current := (await team.ask(m.GetVersions, m.Versions)).current:
        bot = {"version": current}
    else:
        raise ClientError("no version plays yet: give the PATH of a bot to try")
    [asked] = (await team.ask(m.TryBot, m.TestGames, against=against, **bot)).games
    note(f"Asked for the test game {asked.game}. It counts for nothing, and nothing is handed in.")
    return _test_result(await team.wait_for_test_game(asked.game))


def _test_result(game: m.TestGame) -> Answer:
    if not game.report:
        return Answer(game, partial(click.echo, printable(game.problem or "", keep="\n\t")), True)
    show = partial(game_reports.print_one, m.BotReports([game.report]))
    return Answer(game, show, failed=game.report.fault is not None)
