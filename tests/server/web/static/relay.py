"""The network between a browser and the server's nodes, which a test can cut."""

import contextlib
import socket
import threading


class Relay:
    """Passes each connection to the first node that takes it, as a load balancer would."""

    def __init__(self, *nodes):
        self.nodes = nodes
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.web_url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._lock = threading.Lock()
        self._open = []  # of (the request's head, the browser's socket)
        self._barred = None
        self._swallowing = False
        self._stranded = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, agent=""):
        """Ends and bars every WebSocket, or those of the tab with this User-Agent."""
        with self._lock:
            self._barred = agent.encode()
            for head, browser in self._open:
                if self._is_barred(head):
                    _hang_up(browser)

    def swallow(self):
        """From now on, what the browser sends is lost, though the connection seems open."""
        self._swallowing = True

    def strand(self, agent=""):
        """The open WebSockets carry nothing more and are never closed, as after a phone's sleep."""
        with self._lock:
            self._stranded.update(
                browser
                for head, browser in self._open
                if head.startswith(b"GET /ws") and agent.encode() in head
            )

    def mend(self):
        self._barred, self._swallowing = None, False

    def close(self):
        self.cut()
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[browser], daemon=True).start()

    def _serve(self, browser):
        with browser, contextlib.suppress(OSError):
            head = browser.recv(65536)
            with self._lock:
                if self._is_barred(head):
                    return
                self._open.append((head, browser))
            with self._dial() as node:
                node.sendall(head)
                answers = threading.Thread(
                    target=_copy,
                    args=[node, browser, lambda: browser in self._stranded],
                    daemon=True,
                )
                answers.start()
                _copy(browser, node, lambda: self._swallowing or browser in self._stranded)
                answers.join()

    def _is_barred(self, head):
        return self._barred is not None and head.startswith(b"GET /ws") and self._barred in head

    def _dial(self):
        for node in self.nodes:
            if node.process.poll() is None:
                return socket.create_connection(("127.0.0.1", node.web_port))
        raise ConnectionRefusedError


def _copy(source, target, swallowing):
    with contextlib.suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            if not swallowing():
                target.sendall(data)
    _hang_up(target)


def _hang_up(peer):
    with contextlib.suppress(OSError):
        peer.shutdown(socket.SHUT_RDWR)
