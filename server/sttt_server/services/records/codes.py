"""Short codes, which a person reads on one screen and types on another."""

import re
import secrets

from sttt_protocol import ErrorCode, Refusal

from . import players

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another


def new(length: int) -> str:
    """In two halves. Each letter is worth nearly 5 bits."""
    code = "".join(secrets.choice(_LETTERS) for _ in range(length))
    return f"{code[: length // 2]}-{code[length // 2 :]}"


def hashed(typed: str) -> bytes:
    """The same whatever the letter case, spaces and dashes."""
    return players.hash_token(re.sub(r"\W", "", typed).upper())


def refusal() -> Refusal:
    problem = "that code is mistyped, has been used, or has expired: ask for a new one"
    return Refusal(ErrorCode.NOT_FOUND, problem)
