"""The yardstick: plain trio, a task for each connection, and no game. Frames go to the partner."""

import socket
from contextlib import suppress

import msgpack
import trio


def _paired(*, opens: bool) -> bytes:
    body: bytes = msgpack.packb({"type": "paired", "opens": opens})
    return len(body).to_bytes(4) + body


async def _pass_on(source: trio.SocketStream, partner: trio.SocketStream, opens: bool) -> None:
    with suppress(trio.BrokenResourceError):
        await partner.send_all(_paired(opens=opens))
        buffer = bytearray()
        async for data in source:
            buffer += data
            whole = 0
            while (end := whole + 4 + int.from_bytes(buffer[whole : whole + 4])) <= len(buffer):
                whole = end
            await partner.send_all(buffer[:whole])
            del buffer[:whole]


async def _pair_arrivals(listener: trio.SocketListener, nursery: trio.Nursery) -> None:
    while True:
        one, other = await listener.accept(), await listener.accept()
        nursery.start_soon(_pass_on, one, other, True)
        nursery.start_soon(_pass_on, other, one, False)


async def main() -> None:
    [listener] = await trio.open_tcp_listeners(0, host="127.0.0.1", backlog=socket.SOMAXCONN)
    print(f"listening on 127.0.0.1:{listener.socket.getsockname()[1]}", flush=True)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_pair_arrivals, listener, nursery)
        await trio.lowlevel.wait_readable(0)  # the benchmark has closed stdin, or died
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    trio.run(main)
