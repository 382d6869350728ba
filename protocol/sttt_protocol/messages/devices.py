"""Pairing: how a phone on plain http gets the console without the admin token or a helper's."""

from msgspec import Struct

from .base import Event, PrivateRequest, Request, Serial, Token


class CreatePairingCode(Request):
    """`token` is the admin token or a helper's, and the device will stand in for it."""

    token: Token


class PairingCode(Event):
    code: str
    expires_at: int


class PairDevice(Request):
    """Trades a code for a key, which goes in `hello` as `admin_token`."""

    code: Token


class DeviceKey(Event):
    key: str


class UnpairDevice(Request):
    """A device gives up its own key."""

    key: Token


class GetDevices(PrivateRequest):
    pass


class Device(Struct):
    """`helper` and `tournament` are nil for one of the host's own."""

    device: int
    address: str
    expires_at: int
    helper: str | None
    tournament: str | None


class Devices(Event):
    devices: list[Device]


class RemoveDevice(PrivateRequest):
    device: Serial
