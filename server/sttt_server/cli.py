"""`sttt serve` and `sttt copy-data`."""

import ipaddress
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from sttt_protocol.codec import MAX_CLIENT_FRAME
from sttt_protocol.messages import Limits

from . import config
from .settings import Settings

_DEFAULTS = Settings()
_PORT = click.IntRange(0, 65535)
_LEAST = {"lag_allowance_ms": 0, "return_ms": 0, "frame_bytes": 256}
_LIMIT_HELP = {
    "frame_bytes": "The longest frame from a client.",
    "lag_allowance_ms": "How late a move may be and still count.",
    "return_ms": "After a restart, how long an absent player's clock waits.",
    "hello_ms": "Time to say hello.",
    "frame_ms": "Time to finish a frame.",
    "challenge_ms": "How long a challenge stays open.",
    "connections": "Connections in all.",
    "connections_per_address": "Connections from one address.",
    "requests_per_second": "Requests on one connection, legal moves apart.",
    "logins_per_minute": "Logins with one token.",
    "failed_logins_per_minute": "Wrong tokens from one address.",
    "accounts_per_hour": "Registrations from one address.",
    "seeks": "Open seeks and challenges for each player.",
    "games": "Games at once for each player.",
    "seeks_in_all": "Open seeks and challenges in all.",
    "games_in_all": "Live games in all. Tournaments may pass it.",
    "rated_games_per_pair": "Rated games of two accounts in a day, outside tournaments.",
    "absence_ms": "How long a player may be away before its opponent can claim the game.",
    "abandoned_ms": "How long a game lasts once both players have left.",
    "address_days": "How long a player's address is kept after its last visit.",
    "watched_games": "Games that one connection watches.",
    "unsent_bytes": "Output that may wait for a slow reader.",
    "hand_in_bytes": "The largest bot that a team may hand in.",
    "hand_in_mb_in_all": "Megabytes of handed-in bots in all.",
    "buffered_bytes": "Input and output that may wait, for all connections together.",
}


def _limit_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, default in reversed(msgspec.structs.asdict(Limits()).items()):
        most = MAX_CLIENT_FRAME if name == "frame_bytes" else 2**31
        command = click.option(
            f"--limit-{name.replace('_', '-')}",
            type=click.IntRange(_LEAST.get(name, 1), most),
            metavar="N",
            default=default,
            help=_LIMIT_HELP[name],
        )(command)
    return command


def _read_config(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    options = {o.name: o for o in context.command.params if o.name and isinstance(o, click.Option)}
    config.check_environment(options)
    if path:
        del options["config"], options["check"]
        context.default_map = config.read_file(path, options)


def _check_networks(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> Any:
    for value in values:
        try:
            ipaddress.ip_network(value, strict=False)
        except ValueError:
            raise click.BadParameter(f"{value!r} is not an IP address or network") from None
    return values


def _check_public_url(context: click.Context, option: click.Parameter, url: str | None) -> Any:
    return url and _check_origins(context, option, (url,))[0].strip().rstrip("/")


def _check_origins(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> Any:
    for value in values:
        if not re.fullmatch(r"https?://[^/\s]+/?", value.strip(), re.IGNORECASE):
            raise click.BadParameter(f"{value!r} is not an origin, such as https://games.example")
    return values


class _Serve(click.Command):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for parameter in self.params:
            parameter.envvar = f"{config.ENVIRONMENT_PREFIX}{(parameter.name or '').upper()}"


@click.command(cls=_Serve, context_settings={"show_default": True})
@click.option("--host", default=_DEFAULTS.host, help="The address to bind; 0.0.0.0 for all.")
@click.option("--port", type=_PORT, default=_DEFAULTS.port, help="0 picks a free one.")
@click.option("--web-port", type=_PORT, help="The page's port.  [default: the next one]")
@click.option("--data", metavar="DIR", help="Where everything is kept.  [default: your own folder]")
@click.option("--database", metavar="URL", help="A postgresql:// URL, in place of SQLite.")
@click.option("--house", is_flag=True, help="Keep the house bots online.")
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    is_eager=True,
    expose_value=False,
    callback=_read_config,
    help="A TOML file of these settings.",
)
@click.option(
    "--tls-cert",
    metavar="FILE",
    help="Your own PEM certificate chain. Both ports then refuse plain text.",
)
@click.option("--tls-key", metavar="FILE", help="Its private key.")
@click.option(
    "--trusted-proxy",
    metavar="NETWORK",
    multiple=True,
    callback=_check_networks,
    help="A proxy whose word for a client's address counts. Repeatable.",
)
@click.option("--proxy-protocol", is_flag=True, help="Read PROXY headers from trusted proxies.")
@click.option(
    "--public-url",
    metavar="URL",
    callback=_check_public_url,
    help="The page's address as others must type it, for the projector and cards.",
)
@click.option(
    "--web-origin",
    metavar="URL",
    multiple=True,
    callback=_check_origins,
    help="Let browsers connect from a page at this origin too. Repeatable.",
)
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default=_DEFAULTS.log_level,
    help="The least that is logged, on stderr.",
)
@click.option("--limit-loopback", is_flag=True, help="Limit clients on this machine too.")
@click.option("--check", is_flag=True, help="Only check the whole SQLite database for damage.")
@click.option("--json", is_flag=True, help="Once it listens, print where as one line of JSON.")
@_limit_options
@click.option("--exit-with-stdin", is_flag=True, hidden=True)
@click.option("--single-user", is_flag=True, hidden=True)
def serve(
    check: bool, trusted_proxy: tuple[str, ...], web_origin: tuple[str, ...], **options: Any
) -> None:
    """Run a server, with its page.

    A flag beats the environment (STTT_SERVE_PORT for --port), which beats the --config file.
    Ctrl-C or SIGTERM stops it, and live games go on at the next start. SIGUSR1 lets them
    finish first.

    \b
    Example:
      sttt serve --host 0.0.0.0 --house
    """
    from . import app, data_folder, logs, system
    from .listeners import CannotStart
    from .store.base import StoreError
    from .store.opening import check_store

    for name, value in options.items():
        if isinstance(value, str) and not value.strip():
            raise click.UsageError(f"--{name.replace('_', '-')} is empty: give it a value")
    limits = Limits(**{name: options.pop(f"limit_{name}") for name in Limits.__struct_fields__})
    settings = Settings(
        trusted_proxies=trusted_proxy, web_origins=web_origin, limits=limits, **options
    )
    if settings.tls_key and not settings.tls_cert:
        raise click.UsageError("--tls-key needs --tls-cert")
    if settings.proxy_protocol and not trusted_proxy:
        raise click.UsageError("--proxy-protocol needs --trusted-proxy")
    system.set_up_output()
    logs.configure(settings.log_level)
    try:
        folder = data_folder.find(settings.data)
        if check:
            click.echo(f"{check_store(folder, settings.database)} is sound.")
        else:
            app.run(settings, folder)
    except (CannotStart, StoreError) as error:
        raise click.ClickException(str(error)) from None


@click.command("copy-data")
@click.option("--data", metavar="DIR", help="A stopped server's data, as for `sttt serve`.")
@click.option(
    "--database",
    metavar="URL",
    required=True,
    envvar=f"{config.ENVIRONMENT_PREFIX}DATABASE",
    help="An empty PostgreSQL database.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the rows of each table as JSON.")
def copy_data(data: str | None, database: str, as_json: bool) -> None:
    """Copy a SQLite server's data into PostgreSQL, and check the copy.

    \b
    Example:
      sttt copy-data --database postgresql://sttt@localhost/sttt
    """
    from . import data_folder
    from .store.base import StoreError
    from .store.opening import check_postgres_url

    try:
        check_postgres_url(database)
        from .store.postgres.copying import copy_to_postgres

        folder = data_folder.find(data)
        counts = copy_to_postgres(folder, database)
    except StoreError as error:
        raise click.ClickException(str(error)) from None
    if as_json:
        click.echo(msgspec.json.encode(counts))
        return
    for table, count in counts.items():
        click.echo(f"{count:>10}  {table}")
    click.echo("Copied, and every row compared.")
    if (house_token := folder / "house.token").exists():
        click.echo(f"For --house, copy {house_token} into that node's data folder.")
