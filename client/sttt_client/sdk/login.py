"""Three ways in: to look, as a player with a saved token, and as the host."""

import hmac
import os
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sttt_protocol.identity import is_this_machine, names_a_server
from sttt_protocol.messages import (
    MOST_KEYS,
    AdminTokenFile,
    FindAdminToken,
    GetPlayer,
    Ok,
    Player,
    Register,
    Unlock,
    Welcome,
)
from sttt_protocol.messages.base import is_name
from sttt_protocol.proof import admin_proof

from ..errors import ClientError, Refused
from . import pins
from .address import Server
from .connection import Connection, connect
from .tokens import last_user, note_user, save_token, saved_tokens

_PATIENCE_SECONDS = 15  # with no clock running, a busy server is worth a longer wait
_HOW_TO_BE_HOST = "set STTT_ADMIN_TOKEN to the contents of admin.token in the server's data folder"


@asynccontextmanager
async def look(server: Server, token: str | None = None) -> AsyncIterator[Connection]:
    """A nameless connection, which can never replace a player's, and sees all that its user may."""
    async with connect(server, patience=_PATIENCE_SECONDS) as connection:
        await show_keys(connection, server, token)
        yield connection


async def show_keys(connection: Connection, server: Server, token: str | None = None) -> None:
    """Unlocks what is open to the saved players, to `token`, and to the host, if it is one."""
    if "unlock" not in connection.welcome.features:
        return
    admin = os.environ.get("STTT_ADMIN_TOKEN", "").strip()
    if not admin and is_this_machine(connection.address.host):
        with suppress(ClientError):
            admin = await _prove_admin_token(connection)
    if admin and not _is_for(connection, server, admin):
        admin = ""
    tokens = [*filter(None, [token]), *connection.own_tokens(saved_tokens(server, "*"))][:MOST_KEYS]
    if admin or tokens or server.codes:
        await connection.request(Unlock([*server.codes], tokens, admin or None), Ok)


def _is_for(connection: Connection, server: Server, admin: str) -> bool:
    """A host who looks at somebody else's server must not hand it the token of their own."""
    address = connection.address
    if address.in_the_clear or not connection.own_tokens([admin]):
        return False
    if is_this_machine(address.host) or (address.pinned and names_a_server(admin)):
        return True
    return any(pins.has_accepted(node, admin) for node in server.addresses)


@asynccontextmanager
async def sign_in(
    server: Server, *, name: str | None = None, token: str | None = None, human: bool = False
) -> AsyncIterator[Connection]:
    """Connects with `token`, else with the one saved for `name`, else as a new guest.

    `name` may be in any script. The token is then saved, unless the server picked the name.
    """
    saved, handle, persons = [], name and await handle_of(server, name, token), False
    if name and token and not handle:
        raise Refused("bad_token", f"that token does not belong to {name}", True)
    if handle and not token:
        saved = saved_tokens(server, handle)
        persons = bool(saved) and not human and await _is_a_persons(server, handle)
    async with AsyncExitStack() as stack:
        for candidate in [None] if persons else [*saved, token]:
            try:
                connection = await stack.enter_async_context(
                    connect(
                        server, name=handle if candidate else name, token=candidate, human=human
                    )
                )
                break
            except Refused as error:
                if error.code == "name_taken":
                    raise Refused(error.code, _advice(error, name, saved, persons), True) from None
                if error.code != "bad_token" or candidate not in saved:
                    raise
        if (name or token) and server.keeps_tokens:
            welcome = connection.welcome
            try:
                save_token(server, welcome.name, welcome.token, registered=welcome.registered)
                note_user(server, welcome.name, "person" if human else "bot")
            except ClientError as error:
                print(f"Warning: {error}", file=sys.stderr)
        yield connection


async def handle_of(server: Server, name: str, token: str | None = None) -> str | None:
    """Tokens are saved by handle. None for a name in another script that nobody has."""
    if is_name(name):
        return name
    player = await _find_player(server, name, token)
    return player.name if player else None


async def _is_a_persons(server: Server, handle: str) -> bool:
    if user := last_user(server, handle):
        return user == "person"
    # The token was saved by a hand-in or an earlier release, so go by how it has been used.
    player = await _find_player(server, handle)
    return bool(player and player.human and (player.online or player.ratings))


async def _find_player(server: Server, name: str, token: str | None = None) -> Player | None:
    async with look(server, token) as connection:
        try:
            return await connection.request(GetPlayer(name), Player)
        except Refused as error:
            if error.code != "not_found":
                raise
    return None


async def make_account(connection: Connection, server: Server) -> Path:
    """Registers the connection's guest, if need be. Returns the file that holds its token."""
    welcome = connection.welcome
    # First, because an account whose token was not saved would hold its name for ever.
    path = save_token(server, welcome.name, welcome.token, registered=True)
    if not welcome.registered:
        await connection.request(Register(), Ok)
        welcome.registered = True
    return path


async def register_name(
    server: Server, name: str, token: str | None, human: bool
) -> tuple[Welcome, Path]:
    async with sign_in(server, name=name, token=token, human=human) as connection:
        return connection.welcome, await make_account(connection, server)


def _advice(refusal: Refused, name: str | None, saved: list[str], persons: bool) -> str:
    if persons:
        return (
            f"{name} is a person's name, and a bot's games would count as theirs: "
            "give the bot a name of its own, or give the token with --token"
        )
    if " is taken" not in str(refusal):
        return str(refusal)
    stale = ", and the token saved for it no longer works" if saved else ""
    return (
        f"the name {name} is taken{stale}: pick another. "
        "If it is yours, use `sttt sign-in`, or give its token with --token"
    )


@asynccontextmanager
async def as_host(server: Server, patience: int = _PATIENCE_SECONDS) -> AsyncIterator[Connection]:
    """A connection with the admin token: STTT_ADMIN_TOKEN, or the server's own file."""
    server, token = await admin_token(server)
    async with connect(server, admin_token=token, patience=patience) as connection:
        if not is_this_machine(connection.address.host):
            pins.note_accepted(connection.address, token)
        yield connection


async def admin_token(server: Server) -> tuple[Server, str]:
    """The token, after the addresses to which it may be sent."""
    token = os.environ.get("STTT_ADMIN_TOKEN", "").strip()
    return (server, token) if token else await _find_admin_token(server)


async def _find_admin_token(server: Server) -> tuple[Server, str]:
    """The token, and the one address that has proved that it knows it already."""
    local = tuple(address for address in server.addresses if is_this_machine(address.host))
    if not local:
        raise ClientError(f"only the host may do this: {_HOW_TO_BE_HOST}")
    async with connect(replace(server, addresses=local), patience=_PATIENCE_SECONDS) as connection:
        token = await _prove_admin_token(connection)
    return replace(server, addresses=(connection.address,)), token


async def _prove_admin_token(connection: Connection) -> str:
    try:
        found = await connection.request(FindAdminToken(), AdminTokenFile)
    except Refused:
        raise ClientError(f"only the host may do this: {_HOW_TO_BE_HOST}") from None
    token = _read_token(Path(found.path))
    proof = admin_proof(token, connection.address.port)
    if not token or not hmac.compare_digest(proof.encode(), found.proof.encode()):
        why = "cannot read this server's admin token, or a proxy stands between"
        raise ClientError(f"{why}: {_HOW_TO_BE_HOST}")
    return token


def _read_token(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open(encoding="utf-8-sig") as file:
            return file.read(1024).strip()
    except (OSError, ValueError):
        return ""
