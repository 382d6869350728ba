"""`sttt sign-in`, and the host's side of it, `sttt admin let-in`."""

import click

from sttt_protocol import messages as m

from ..errors import ClientError
from ..sdk import signing_in
from ..sdk.address import Server
from ..tables import print_table
from ..text import printable
from .common import PLAYER, TEXT, ask, json_option, print_json, run, server_options


@click.command("sign-in")
@click.argument("name", type=PLAYER, required=False)
@click.option("--code", type=TEXT, help="A short code from a device that is signed in.")
@server_options
def sign_in(server: Server, name: str | None, code: str | None) -> None:
    """Get back into your account on this machine, without its token.

    With a NAME, it asks the host to let you in. If this machine is signed in under that name
    already, it prints a code for another device instead.

    \b
    Examples:
      sttt sign-in "Zoë Müller"
      sttt sign-in --code K7QM-4XWD
    """
    if name and not code:
        if made := run(signing_in.code_for, server, name):
            click.echo(printable(f"This machine is signed in as {name}."))
            minutes = made.left_ms // 60_000
            click.echo(f"For another device, use this code within {minutes} minutes: {made.code}")
            return
        found = run(signing_in.ask_host, server, name, _show_number)
    elif code and not name:
        found = run(signing_in.use_code, server, code)
    else:
        raise click.UsageError("give either your NAME or --code")
    label, handle = found
    click.echo(printable(f"Signed in as {label}. From now on, play with --name {handle}"))


def _show_number(number: int) -> None:
    click.echo(f"Tell the host this number: {number}. Waiting for their answer...")


@click.command("let-in")
@click.argument("number", type=click.IntRange(0, 2**53), required=False)
@click.option(
    "--as", "who", type=PLAYER, help="Which namesake, or which member of the team, it is."
)
@click.option("--refuse", is_flag=True, help="Turn the request down.")
@json_option
@server_options
def let_in(
    server: Server, number: int | None, who: str | None, refuse: bool, as_json: bool
) -> None:
    """List those who ask to be let back in, or let in the one who tells you this NUMBER.

    \b
    Examples:
      sttt admin let-in
      sttt admin let-in 417
    """
    if number is None and (who or refuse):
        raise click.UsageError("give the request's NUMBER")
    found = ask(server, m.GetSignInRequests(), m.SignInRequests)
    if number is None and as_json:
        print_json(found)
    elif number is None:
        rows = (
            (one.number, one.asked_for, one.address, _choices(found, one.candidates))
            for one in found.requests
        )
        print_table("Asking to sign in", (">Number", "Name", "From", "Could be"), rows, "nobody")
    elif refuse:
        ask(server, m.RefuseSignIn(number), m.Ok)
        click.echo(f"Refused {number}.")
    else:
        meant = _meant(found, number, who)
        ask(server, m.ApproveSignIn(number, meant.name, meant.member), m.Ok)
        click.echo(printable(f"Let {number} in as {_describe(found, meant)}."))


def _describe(found: m.SignInRequests, one: m.Candidate) -> str:
    return f"{one.member_name} of " * bool(one.member_name) + found.label(one.name)


def _choices(found: m.SignInRequests, candidates: list[m.Candidate]) -> str:
    return "; ".join(_describe(found, one) for one in candidates) or "nobody"


def _meant(found: m.SignInRequests, number: int, who: str | None) -> m.Candidate:
    request = next((one for one in found.requests if one.number == number), None)
    if request is None:
        raise ClientError(f"nobody is waiting with the number {number}")
    if not (candidates := request.candidates):
        raise ClientError(
            f"nobody is called {request.asked_for}: have them type it as it is listed"
        )

    def fits(one: m.Candidate) -> bool:
        names = one.name, one.member_name or "", _describe(found, one)
        return who is None or who.casefold() in map(str.casefold, names)

    match list(filter(fits, candidates)):
        case [meant]:
            return meant
    raise ClientError(f"say who it is, with --as: {_choices(found, candidates)}")
