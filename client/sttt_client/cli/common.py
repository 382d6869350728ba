'''What commands share: options, and the way to run and to ask.

    @click.command()
    @server_options            # server: Server, from --server, --tls-ca and --trace
    @json_option               # as_json: bool
    def lobby(server: Server, as_json: bool) -> None:
        """One line. Then an example."""
        found = ask(server, GetLobby(), Lobby)      # or run(async_function, *arguments)

Raise ClientError for a failure (exit 1) and click.UsageError for a wrong command line (exit 2).
Whatever takes more than one request belongs outside `cli/`, where the SDK can reach it.
'''

import functools
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec
from click.core import ParameterSource

from sttt_protocol import Clock, NotationError, parse_clock
from sttt_protocol.errors import quote
from sttt_protocol.messages import Event, HostRequest, Request
from sttt_protocol.messages.base import is_name
from sttt_protocol.rules import RULE_SETS

from ..bots.params import parse_param
from ..errors import ClientError
from ..sdk.address import DEFAULT_ADDRESS, Server
from ..sdk.connection import Reply
from ..sdk.login import as_host, look
from ..tasks import run as run
from ..trace import bots_are_traced

if TYPE_CHECKING:
    from ..worker.at_home import AtHome
T = TypeVar("T")


def need_linux(feature: str) -> None:
    if sys.platform != "linux":
        raise ClientError(f"{feature} needs Linux")


def ask(server: Server, message: Request, reply_type: type[Reply]) -> Reply:
    """One request on a connection of its own: the host's if the message needs it."""

    async def ask_once() -> Reply:
        async with (as_host if isinstance(message, HostRequest) else look)(server) as connection:
            return await connection.request(message, reply_type)

    return run(ask_once)


def confirm(consequence: str, yes: bool) -> None:
    """Every command that destroys something calls this first, and takes `yes_option`.
    `consequence` is a sentence that says what will be lost."""
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise ClientError(f"{consequence} There is no terminal to ask at: add --yes to go on.")
    click.confirm(f"{consequence} Go on?", abort=True, err=True)


def sandboxed() -> "AtHome":
    """What turns a BOT into a player in the sandbox. Raises ClientError."""
    need_linux("--sandbox")
    from ..worker.at_home import at_home

    return at_home()


def print_json(value: object) -> None:
    """Prints plain data or messages as JSON, without the wire's `type` and `re`."""
    data = msgspec.to_builtins(value)
    if isinstance(value, Event):
        data = {name: msgspec.to_builtins(getattr(value, name)) for name in value.__struct_fields__}
        del data["re"]
    click.echo(json.dumps(data, indent=2))


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --server, --tls-ca, --unlock and --trace, and passes them on as `server: Server`."""

    @click.option(
        "--server",
        envvar="STTT_SERVER",
        show_envvar=True,
        metavar="HOST:PORT",
        help=f"The server, {DEFAULT_ADDRESS} by default. Another machine is reached by TLS, "
        "unless you write tcp://HOST:PORT. Put commas between the nodes of one server.",
    )
    @click.option(
        "--tls-ca",
        envvar="STTT_TLS_CA",
        show_envvar=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="For a tls:// address, trust this private certificate or authority.",
    )
    @click.option(
        "--unlock",
        type=ROOM,
        envvar="STTT_UNLOCK",
        show_envvar=True,
        help="The code of a room or an unlisted tournament, to see it without being in it.",
    )
    @trace_option
    @functools.wraps(command)
    def with_server(
        *arguments: Any,
        server: str | None,
        tls_ca: Path | None,
        unlock: str | None,
        trace: bool,
        **options: Any,
    ) -> Any:
        try:
            parsed = Server.parse(server, tls_ca=tls_ca, trace=trace)
        except ClientError as error:
            raise click.BadParameter(str(error), param_hint="--server or STTT_SERVER") from None
        return command(
            *arguments, server=replace(parsed, codes=(unlock,) if unlock else ()), **options
        )

    return with_server


def server_was_named() -> bool:
    """Whether the running command's server came from --server or STTT_SERVER."""
    return click.get_current_context().get_parameter_source("server") != ParameterSource.DEFAULT


class Parsed(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A flag's type. `name` stands for its value in the help, and `parse` raises NotationError
    or ClientError."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except (NotationError, ClientError) as error:
            self.fail(str(error), param, ctx)


def _parse_name(text: str) -> str:
    if not is_name(text):
        raise NotationError(
            f"{quote(text)} is not a name: use 1 to 32 ASCII letters, digits, '_', '-' or '.'"
        )
    return text


def _parse_player(text: str) -> str:
    """The server tidies a name, and says what else is wrong with one."""
    if not 1 <= len(name := text.strip()) <= 256:
        raise NotationError(f"{quote(text)} is not a name: it is empty, or far too long")
    return name.encode(errors="replace").decode()  # a shell can pass bytes that are not text


def parse_clock_or_preset(text: str) -> Clock:
    if not text.strip().isalpha():
        return parse_clock(text)
    from ..bots.dialects import CLOCK_PRESETS

    return CLOCK_PRESETS.get(text.strip().lower()) or parse_clock(text)


def _parse_text(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise NotationError(f"{quote(text)} is empty, or is not plain text")
    return text.strip()


def _parse_room(text: str) -> str:
    if len(code := _parse_text(text)) > 64:
        raise NotationError("a code has at most 64 characters")
    return code


def _trace_bots_too(ctx: click.Context, param: click.Parameter, trace: bool) -> bool:
    bots_are_traced.set(trace)
    return trace


NAME = Parsed("name", _parse_name)
PLAYER = Parsed("name", _parse_player)  # a handle, or a name in any script
TEXT = Parsed("text", _parse_text)
ROOM = Parsed("code", _parse_room)
CLOCK = Parsed("clock", parse_clock_or_preset)
RULES = click.Choice(RULE_SETS, case_sensitive=False)

# Each of these passes None, or False, when it is left out.
trace_option = click.option(
    "--trace",
    is_flag=True,
    callback=_trace_bots_too,
    help="Show the wire, and what a bot's program reads and writes, on stderr.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
name_option = click.option(
    "--name", type=PLAYER, help="The name to play under. Its token is saved for next time."
)
token_option = click.option(
    "--token",
    type=TEXT,
    metavar="TOKEN",
    envvar="STTT_TOKEN",
    show_envvar=True,
    help="An account's token, such as a host hands out. Needed once: it is saved.",
)
sandbox_option = click.option(
    "--sandbox",
    is_flag=True,
    help="Run under a hosted contest's limits (Linux). A BOT may then be source: a file, folder "
    "or zip.",
)
param_option = click.option(
    "--param",
    "params",
    type=Parsed("key=value", parse_param),
    multiple=True,
    help="Set one of the bot's parameters.",
)
rules_option = click.option("--rules", type=RULES, help="The rule set.")
clock_option = click.option(
    "--clock",
    type=CLOCK,
    help="Such as 5m+3s, 10s+100ms or 100ms/move; or a contest's: codingame, riddles, uabc.",
)
