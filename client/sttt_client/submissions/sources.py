"""Every entrant's current source, for the host's export."""

from dataclasses import replace
from pathlib import Path

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..sdk.login import as_host
from ..sdk.pages import all_pages
from .team import open_as_host


async def save_sources(server: Server, tournament: str, folder: Path) -> None:
    """Gives each team that has a version a folder inside `folder`."""
    async with as_host(server) as connection:
        pages = await all_pages(connection, m.GetSources(tournament=tournament), m.Sources)
    sources = [source for page in pages for source in page.sources]
    async with open_as_host(server, tournament, name="") as host:
        for source in sources:
            if source.version:
                team = replace(host, name=source.team)
                await team.save(source.version, folder / folder_name(source.team))


def folder_name(team: str) -> str:
    """A name may be `..`, or would be hidden. No name has a `+`."""
    return f"+{team}+" if team.startswith(".") or team.endswith(".") else team
