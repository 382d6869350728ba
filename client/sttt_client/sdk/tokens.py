"""Saved tokens, for each server and name.

Each token is a file of its own, put in place by a rename, so clients need no lock. An account's
token is never overwritten: another server may one day answer at the same address.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ..errors import ClientError
from ..files import home, replacing
from .address import Address, Server


def saved_tokens(server: Server, name: str) -> list[str]:
    """The tokens saved under any of the server's addresses, newest first. `*` is any name."""
    found = []
    for address in server.addresses:
        for path in _folder(address).glob(f"{name.lower()}+*"):
            with suppress(OSError, UnicodeError):
                found.append((path.stat().st_mtime_ns, path.read_text().strip()))
    return list(dict.fromkeys(token for _, token in sorted(found, reverse=True) if token))


def saved_accounts(server: Server) -> list[str]:
    """The names, in lower case, for which an account's token is saved."""
    files = (path.name for address in server.addresses for path in _folder(address).glob("*+*"))
    return sorted({name.partition("+")[0] for name in files if not name.endswith("+guest")})


def save_token(server: Server, name: str, token: str, *, registered: bool) -> Path:
    """Saves a token for its owner's eyes alone. Returns the file, and raises ClientError."""
    kind = hashlib.sha256(token.encode()).hexdigest()[:8] if registered else "guest"
    paths = [_folder(address) / f"{name.lower()}+{kind}" for address in server.addresses]
    try:
        home().mkdir(0o700, parents=True, exist_ok=True)
        for path in paths:
            path.parent.parent.mkdir(0o700, exist_ok=True)
            path.parent.mkdir(0o700, exist_ok=True)
            with replacing(path, private=True, durable=registered) as file:
                file.write(f"{token}\n".encode())
    except OSError as error:
        raise ClientError(
            f"cannot save the token under {home()}: {error.strerror}; "
            "set STTT_HOME to a folder that you can write to"
        ) from None
    return paths[0]


def note_user(server: Server, name: str, user: Literal["bot", "person"]) -> None:
    """Remembers who last signed in under this name."""
    for address in server.addresses:
        with suppress(OSError), replacing(_user_file(address, name), private=True) as file:
            file.write(user.encode())


def last_user(server: Server, name: str) -> str | None:
    for address in server.addresses:
        with suppress(OSError, UnicodeError):
            return _user_file(address, name).read_text()
    return None


def _user_file(address: Address, name: str) -> Path:
    return _folder(address) / f"{name.lower()}.user"


def _folder(address: Address) -> Path:
    return home() / "tokens" / address.file_name
