"""Getting back in on a device that has no token: by a short code, or by asking the host.

Either way the device gets a token of its own, which works for as long as the player's does.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from .base import Event, HostRequest, Labelled, Name, Request, Serial, Token, Typed


class CreateSignInCode(Request):
    """For a device that is signed in. Any earlier code of this `token` stops working."""

    token: Token


class SignInCode(Event):
    code: str
    left_ms: int


class UseSignInCode(Request):
    code: Token


class DeviceToken(Labelled):
    token: str
    name: str

    def players(self) -> Iterable[str | None]:
        return [self.name]


class AskToSignIn(Request):
    """`name` is a player's, or that of a team's member."""

    name: Typed


class SignInAsked(Event):
    """`token` works once the host has approved. The host sees the same `number`."""

    token: str
    number: int


class GetSignInAnswer(Request):
    token: Token


class SignInAnswer(Labelled):
    answer: Literal["waiting", "approved", "refused", "expired"]
    name: str | None = None  # once it is approved

    def players(self) -> Iterable[str | None]:
        return [self.name]


class GetSignInRequests(HostRequest):
    pass


class Candidate(Struct):
    """Somebody whom a request may come from: a player, or one `member` of a team."""

    name: str
    online: bool
    member: int | None
    member_name: str | None


class SignInRequest(Struct):
    number: int
    asked_for: str
    address: str
    asked_at: int
    candidates: list[Candidate]


class SignInRequests(Labelled):
    requests: list[SignInRequest]

    def players(self) -> Iterable[str | None]:
        return (one.name for request in self.requests for one in request.candidates)


class ApproveSignIn(HostRequest):
    """`name` and `member` are one of the request's candidates. A lone one need not be named."""

    number: Serial
    name: Name | None = None
    member: Serial | None = None


class RefuseSignIn(HostRequest):
    number: Serial
