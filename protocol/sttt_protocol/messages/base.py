"""What all messages have in common."""

import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

# The lookahead ends the text in Python as well as in JSON Schema: `$` lets a newline through.
NAME_PATTERN = "^[A-Za-z0-9_.-]{1,32}(?![^a]|a)"

Name = Annotated[str, Meta(pattern=NAME_PATTERN)]
Typed = Annotated[str, Meta(min_length=1, max_length=256)]  # a name in any script, or a handle
RequestId = int | Annotated[str, Meta(max_length=64)]
GameId = Annotated[str, Meta(max_length=256)]
Token = Annotated[str, Meta(max_length=1024)]
Serial = Annotated[int, Meta(ge=0, le=2**53)]
Ply = Annotated[int, Meta(ge=0)]
Cell = Annotated[int, Meta(ge=0, le=80)]
Note = Annotated[str, Meta(max_length=200, pattern="^[^\\x00-\\x1f\\x7f-\\x9f]*(?![^a]|a)")]


def is_name(text: str) -> bool:
    """Whether this may name a player or a tournament."""
    return re.match(NAME_PATTERN, text) is not None


def _wire_name(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Request(
    Struct,
    tag_field="type",
    tag=_wire_name,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    """A message from a client."""

    id: RequestId | None = None


class HostRequest(Request):
    """A request that needs the admin token in `hello`."""


class PrivateRequest(HostRequest):
    """A host's request that is closed to a paired device, whose traffic others may be reading.

    It is for whatever carries sources, private columns, backups or a token with special rights,
    and for what destroys data.
    """


class Event(Struct, tag_field="type", tag=_wire_name, kw_only=True, omit_defaults=True):
    """A message from the server. `re` is the `id` of the request that it answers."""

    re: RequestId | None = None


class Labelled(Event, kw_only=True):
    """A message that names players, each by its handle.

    `labels` has the name that people see, for each player whose handle is not that name.
    """

    labels: dict[str, str] = {}

    def players(self) -> Iterable[str | None]:
        """The handles in this message. The server fills `labels` from them."""
        raise NotImplementedError

    def label(self, handle: str) -> str:
        """The name to show."""
        return self.labels.get(handle, handle)
