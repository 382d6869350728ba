"""Those of the host's requests that take more than one quick answer."""

from pathlib import Path

from sttt_protocol import messages
from sttt_protocol.messages import Connections, Erased, Ok, ResultsVoided

from .address import Server
from .login import admin_token, as_host, look

_LONG_PATIENCE_SECONDS = 3600


async def all_visitors(server: Server) -> Connections:
    found = Connections([])
    async with as_host(server) as connection:
        after = None
        while True:
            page = await connection.request(messages.GetConnections(after=after), Connections)
            found.connections += [v for v in page.connections if v.name != connection.welcome.name]
            found.labels |= page.labels
            if not page.more:
                return found
            after = page.connections[-1].name


async def pairing_code(server: Server) -> tuple[str, str | None]:
    """A one-time code for a phone, and the console's address if the server knows it."""
    server, token = await admin_token(server)
    async with look(server) as connection:
        made = await connection.request(messages.CreatePairingCode(token), messages.PairingCode)
        address = await connection.request(messages.GetAddress(), messages.Address)
    page = address.public_url or address.network_url
    return made.code, page and f"{page}/host"


async def back_up(server: Server, path: Path | None = None, replace: bool = False) -> str:
    """Gives the file's path on the server's machine."""
    async with as_host(server, patience=_LONG_PATIENCE_SECONDS) as connection:
        request = messages.Backup(path=str(path) if path else None, replace=replace or None)
        await connection.request(request, Ok)
        if path:
            return str(path)
        kept = await connection.request(messages.GetBackups(), messages.Backups)
        return str(Path(kept.folder, kept.backups[0].name))


async def erase(server: Server, name: str) -> str:
    """Gives the alias. The server rewrites its whole database before it answers."""
    async with as_host(server, patience=_LONG_PATIENCE_SECONDS) as connection:
        return (await connection.request(messages.ErasePlayer(name=name), Erased)).alias


async def void_results(server: Server, request: messages.VoidResults) -> ResultsVoided:
    """All of them, however many requests that takes."""
    done = ResultsVoided(games=[], unrated=[])
    async with as_host(server) as connection:
        while True:
            part = await connection.request(request, ResultsVoided)
            done.games += part.games
            done.unrated += part.unrated
            if not part.more:
                return done
