"""A table that keeps itself up to date until the tournament ends."""

import trio
from rich.console import Console, Group
from rich.live import Live

from sttt_protocol.messages import GetStandings, Standings

from ..errors import ConnectionLost, Refused, Unreachable, is_passing
from ..sdk.address import Server
from ..sdk.login import look
from ..tables import plain
from .tables import describe_progress, standings_view

_POLL_SECONDS = 1.0
_LINES_AROUND_TABLE = 9  # with a heading and a legend that each take an extra line


async def follow(server: Server, tournament: str, console: Console) -> Standings:
    """The last table. Without a terminal, it prints a line for each change of progress.

    Once it has reached the server, it outlasts a restart.
    """
    table: Standings | None = None
    said = ""
    with Live(console=console, auto_refresh=False, transient=True) as live:

        def show(table: Standings, trouble: str = "") -> None:
            nonlocal said
            if console.is_terminal:
                rows = max(1, console.height - _LINES_AROUND_TABLE)
                view = standings_view(table, rows, width=console.width, bar=True)
                live.update(Group(view, plain(trouble, "bold")), refresh=True)
            elif said != (said := trouble or describe_progress(table.info)):
                console.print(plain(said))

        while True:
            try:
                async with look(server) as connection:
                    while True:
                        table = await connection.request(GetStandings(tournament), Standings)
                        if table.info.status in ("finished", "cancelled"):
                            return table
                        show(table)
                        await trio.sleep(_POLL_SECONDS)
            except (ConnectionLost, Unreachable, Refused) as error:
                if table is None or (isinstance(error, Refused) and not is_passing(error.code)):
                    raise
                show(table, "The server is away; trying again.")
                await trio.sleep(_POLL_SECONDS)
