"""A server with one fault: the real one, behind a relay that alters what it says."""

import socket
import threading
from contextlib import contextmanager, suppress

import msgpack

from tests.support.wire import frame


@contextmanager
def faulty_server(port, alter=lambda message: [message], pass_on=lambda data: data):
    """`alter` gives the messages to send in place of one; `pass_on` alters a client's bytes."""

    def upwards(client, server):
        with suppress(OSError):
            while data := client.recv(65536):
                server.sendall(pass_on(data))
        with suppress(OSError):
            server.shutdown(socket.SHUT_WR)

    def serve(client):
        with client, socket.create_connection(("127.0.0.1", port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=upwards, args=(client, server), daemon=True).start()
            with suppress(OSError), server.makefile("rb") as stream:
                while header := stream.read(4):
                    message = msgpack.unpackb(stream.read(int.from_bytes(header)))
                    client.sendall(b"".join(map(frame, alter(message))))
                client.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
