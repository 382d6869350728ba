"""Getting a token onto this machine by a short code or by asking the host, and giving a code."""

from collections.abc import Callable

import trio

from sttt_protocol import messages as m

from ..errors import ClientError, Refused
from .address import Server
from .login import handle_of, look
from .tokens import save_token, saved_tokens

_POLL_SECONDS = 1


async def code_for(server: Server, name: str) -> m.SignInCode | None:
    """None unless a token that works is saved for the name."""
    try:
        handle = await handle_of(server, name)
    except Refused:  # several players have the name, and the host will say which one this is
        return None
    async with look(server) as connection:
        for token in saved_tokens(server, handle) if handle else []:
            try:
                return await connection.request(m.CreateSignInCode(token), m.SignInCode)
            except Refused as error:
                if error.code != "not_found":
                    raise
    return None


async def use_code(server: Server, code: str) -> tuple[str, str]:
    """Saves the token, and gives the player's name and handle."""
    async with look(server) as connection:
        found = await connection.request(m.UseSignInCode(code), m.DeviceToken)
    save_token(server, found.name, found.token, registered=True)
    return found.label(found.name), found.name


async def ask_host(
    server: Server, name: str, show_number: Callable[[int], None]
) -> tuple[str, str]:
    """Waits for the host's answer. Saves the token, and gives the player's name and handle."""
    async with look(server) as connection:
        asked = await connection.request(m.AskToSignIn(name), m.SignInAsked)
        show_number(asked.number)
        question = m.GetSignInAnswer(asked.token)
        while (found := await connection.request(question, m.SignInAnswer)).answer == "waiting":
            await trio.sleep(_POLL_SECONDS)
    if found.name is None:
        refused = found.answer == "refused"
        raise ClientError("the host said no" if refused else "the host did not answer in time")
    save_token(server, found.name, asked.token, registered=True)
    return found.label(found.name), found.name
