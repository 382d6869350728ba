"""`sttt check-server`."""

import json
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import click
import msgspec

from sttt_protocol.errors import quote
from sttt_protocol.identity import is_this_machine

from .conformance import TIMEOUT_S, Case, Verdict, load_cases, run_cases

_DEFAULT_PORT = 3381


@click.command("check-server")
@click.option(
    "--server",
    envvar="STTT_SERVER",
    show_envvar=True,
    default=f"127.0.0.1:{_DEFAULT_PORT}",
    show_default=True,
    metavar="HOST:PORT",
    help="The server to check. Another machine is reached by TLS, unless you write tcp://.",
)
@click.option(
    "--tls-ca",
    envvar="STTT_TLS_CA",
    show_envvar=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust this private certificate or authority.",
)
@click.option(
    "--case",
    "numbers",
    multiple=True,
    metavar="NUMBER",
    help="Run only this case (5.3) or group (5). May be repeated.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=int(TIMEOUT_S),
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for each message.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check_server(
    server: str, tls_ca: Path | None, numbers: tuple[str, ...], timeout: int, as_json: bool
) -> None:
    """Check that a server follows the specification. Exits 1 if a case fails.

    The cases play in private rooms, under names that start with `check-`. They leave finished
    games and a few accounts behind, so use a scratch server.

    \b
    Examples:
      sttt check-server --server 127.0.0.1:4000
      sttt check-server --case 5.3 --case 8
    """
    host, port, scheme = _parse_address(server)
    cases = _choose(numbers)
    verdicts: list[Verdict] = []
    try:
        tls = _tls_context(host, scheme, tls_ca)
        for verdict in run_cases(host, port, cases, tls=tls, timeout_s=timeout):
            verdicts.append(verdict)
            if not as_json:
                _show(verdict)
    except (OSError, UnicodeError) as error:
        advice = "; for a server without TLS, write tcp://" * isinstance(error, ssl.SSLError)
        problem = f"cannot connect to {quote(server, 300)}: {error}{advice}"
        raise click.ClickException(problem) from None
    failed = sum(verdict.problem is not None for verdict in verdicts)
    if as_json:
        report = {"conforms": not failed, "cases": msgspec.to_builtins(verdicts)}
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(f"\n{len(verdicts) - failed} passed, {failed} failed.")
    raise click.exceptions.Exit(1 if failed else 0)


def _parse_address(text: str) -> tuple[str, int, str]:
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        if url.scheme in ("", "tcp", "tls") and url.hostname and url.port != 0 and "," not in text:
            return url.hostname, url.port or _DEFAULT_PORT, url.scheme
    except ValueError:
        pass
    raise click.BadParameter(
        f"{quote(text)} is not one server's address: write HOST:PORT",
        param_hint="--server or STTT_SERVER",
    )


def _tls_context(host: str, scheme: str, tls_ca: Path | None) -> ssl.SSLContext | None:
    if scheme == "tcp" or (not scheme and is_this_machine(host)):
        return None
    context = ssl.create_default_context(cafile=tls_ca)
    if not scheme:  # the cases send no token but their own, so any certificate will do
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _choose(numbers: tuple[str, ...]) -> list[Case]:
    cases = load_cases()
    names = [{case.number, case.number.partition(".")[0]} for case in cases]
    if unknown := set(numbers).difference(*names):
        raise click.BadParameter(
            f"there is no case {quote(min(unknown))}: they run from 1.1 to {cases[-1].number}",
            param_hint="--case",
        )
    return [
        case
        for case, own in zip(cases, names, strict=True)
        if not numbers or own.intersection(numbers)
    ]


def _show(verdict: Verdict) -> None:
    word = (
        click.style("FAIL", "red", bold=True) if verdict.problem else click.style("ok  ", "green")
    )
    click.echo(f"{word} {verdict.number:<4} {verdict.expectation}")
    if verdict.problem:
        click.echo(f"          {verdict.problem}")
