"""The PROXY protocol, versions 1 and 2: a load balancer's word for who the client is."""

import ipaddress

from ..core.link import Link
from .layer import HandshakeLayer, Stack

_V1, _V1_LONGEST = b"PROXY ", 107
_V2, _V2_FIXED, _V2_LONGEST = b"\r\n\r\n\0\r\nQUIT\n", 16, 4096
_V2_ADDRESS_BYTES = {1: 4, 2: 16}


def parse_header(data: bytes) -> tuple[str | None, int] | None:
    """The client's address, if one is given, and the header's length; None if more must come.

    Data that starts with no header has one of length 0. A broken header raises ValueError.
    """
    if data.startswith(_V1):
        line, found, _ = data[:_V1_LONGEST].partition(b"\r\n")
        if not found and len(data) >= _V1_LONGEST:
            raise ValueError("the PROXY line is too long")
        return (_v1_address(line), len(line) + 2) if found else None
    if data.startswith(_V2):
        length = _V2_FIXED + int.from_bytes(data[14:_V2_FIXED])
        if length > _V2_LONGEST:
            raise ValueError("the PROXY header is too long")
        return (_v2_address(data[:length]), length) if len(data) >= length else None
    return None if _V1.startswith(data) or _V2.startswith(data) else (None, 0)


def _v1_address(line: bytes) -> str | None:
    words = line.decode("ascii").split(" ")
    if words[1] == "UNKNOWN":
        return None
    if words[1] not in ("TCP4", "TCP6") or len(words) != 6:
        raise ValueError("the PROXY line is malformed")
    return str(ipaddress.ip_address(ipaddress.ip_address(words[2]).packed))


def _v2_address(header: bytes) -> str | None:
    if header[12] not in (0x20, 0x21):
        raise ValueError("the PROXY header has an unknown version or command")
    size = _V2_ADDRESS_BYTES.get(header[13] >> 4)
    if header[12] == 0x20 or size is None:  # the proxy's own health check
        return None
    if len(header) < _V2_FIXED + size:
        raise ValueError("the PROXY header is too short for its address")
    return str(ipaddress.ip_address(header[_V2_FIXED : _V2_FIXED + size]))


class ProxyLayer(HandshakeLayer):
    """Only a trusted peer gets this layer. It may leave the header out, as local commands do."""

    def __init__(self, below: Link, stack: Stack) -> None:
        super().__init__(below, stack)
        self._start = b""

    def receive(self, data: bytes) -> None:
        if self._above is None:
            self._start += data
            try:
                header = parse_header(self._start)
            except ValueError:
                self.close()
                return
            if header is None:
                return
            address, length = header
            if length:
                self.peer.set_forwarded(address or self.peer.address)
            data, self._start = self._start[length:], b""
            self._above = self._stack(self._below)
        if data:
            self._above.receive(data)
