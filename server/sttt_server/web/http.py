"""HTTP on the web port, read and written by h11.

A connection carries one request, without a body. At /ws it goes on as a WebSocket.
"""

import hmac
import re
from collections.abc import Sized
from email.utils import formatdate
from functools import partial
from http import HTTPStatus

import h11

from sttt_protocol import ErrorCode, Refusal

from ..core.link import Link, in_the_clear
from ..core.turn import Core
from ..net.layer import HandshakeLayer
from ..settings import is_loopback
from . import metrics, websocket
from .pages import SECURITY_HEADERS, Answer, page_answer, text_answer
from .peers import host_allowed, note_forwarding, origin_allowed

HEAD_BYTES, TARGET_BYTES, HEADERS = 32 * 1024, 8192, 128
_ABSOLUTE_TARGET = re.compile(r"(?i)https?://([^/?]*)(.*)")
_TOO_LARGE = text_answer(
    HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request's address or headers are too large."
)
_MALFORMED = text_answer(HTTPStatus.BAD_REQUEST, "This port takes HTTP requests without a body.")
_UNKNOWN_HOST = text_answer(
    HTTPStatus.MISDIRECTED_REQUEST,
    "This server has not been told that it has this name. Use its IP address, or have the host "
    "start it with --public-url and the page's address.",
)
_METRICS_CLOSED = text_answer(
    HTTPStatus.FORBIDDEN,
    "Ask at 127.0.0.1 on the server's machine, or over https with `Authorization: Bearer` and "
    "the admin token.",
)


class HttpLayer(HandshakeLayer):
    def __init__(self, below: Link, core: Core, connections: Sized, admin_token: str) -> None:
        super().__init__(below, partial(websocket.WebSocketLayer, core=core))
        self._state, self._connections, self._admin_token = core.state, connections, admin_token
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=HEAD_BYTES)
        self._received = 0

    def receive(self, data: bytes) -> None:
        if self._above:
            self._above.receive(data)
        elif self._http.our_state is h11.IDLE:
            self._received += len(data)
            self.peer.count_memory("frame", self._received)
            self._http.receive_data(data)
            try:
                request = self._http.next_event()
            except h11.RemoteProtocolError as error:
                too_large = error.error_status_hint == _TOO_LARGE.status
                self._answer(_TOO_LARGE if too_large else _MALFORMED)
                return
            if isinstance(request, h11.Request) and (answer := self._route(request)):
                self._answer(answer, with_body=request.method != b"HEAD")

    def _route(self, request: h11.Request) -> Answer | None:
        """None if the request was a WebSocket's handshake, and has been answered."""
        size = self._received - len(self._http.trailing_data[0])
        if (
            size > HEAD_BYTES
            or len(request.target) > TARGET_BYTES
            or len(request.headers) > HEADERS
        ):
            return _TOO_LARGE
        headers: dict[str, str] = {}
        for key, value in request.headers:
            name, text = key.decode(), value.decode("latin-1")
            headers[name] = f"{headers[name]},{text}" if name in headers else text
        if "transfer-encoding" in headers or headers.get("content-length", "0") != "0":
            return _MALFORMED
        target = request.target.decode()
        if absolute := _ABSOLUTE_TARGET.fullmatch(target):
            headers["host"], target = absolute.groups()
        if request.http_version == b"1.0":
            headers.setdefault("via", "1.0")  # as nginx forwards, with no other sign that it does
        state, peer = self._state, self.peer
        try:
            note_forwarding(peer, headers, state.settings)
        except ValueError:
            return text_answer(HTTPStatus.BAD_REQUEST, "X-Forwarded-For must hold IP addresses.")

        path = target.partition("?")[0] or "/"
        # Over TLS a browser has checked the name. Load balancers and bots are not browsers.
        for_browsers = "origin" in headers or path not in ("/ws", "/healthz")
        if for_browsers and not (
            peer.encrypted or host_allowed(headers.get("host", ""), state.settings)
        ):
            return _UNKNOWN_HOST
        if request.method not in (b"GET", b"HEAD"):
            answer = text_answer(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.")
            return answer._replace(headers={**answer.headers, "Allow": "GET, HEAD"})
        if path == "/ws":
            return self._upgrade(headers)
        if peer.refusal:
            return text_answer(HTTPStatus.SERVICE_UNAVAILABLE, peer.refusal.message)
        if path == "/healthz":
            if state.commits.draining or state.commits.trouble():
                problem = "draining" if state.commits.draining else "the database is unavailable"
                return text_answer(HTTPStatus.SERVICE_UNAVAILABLE, problem)
            return text_answer(HTTPStatus.OK, "ok")
        if path == "/metrics":
            return self._metrics(headers.get("authorization", ""))
        return page_answer(
            path,
            if_none_match=headers.get("if-none-match", ""),
            accept_encoding=headers.get("accept-encoding", ""),
        )

    def _metrics(self, authorization: str) -> Answer:
        scheme, _, token = authorization.partition(" ")
        is_host = scheme.lower() == "bearer" and hmac.compare_digest(
            token.strip().encode(), self._admin_token.encode()
        )
        if in_the_clear(self.peer) or not (is_host or is_loopback(self.peer.address)):
            return _METRICS_CLOSED
        kind = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
        return Answer(HTTPStatus.OK, kind, metrics.render(self._state, len(self._connections)))

    def _upgrade(self, headers: dict[str, str]) -> Answer | None:
        # Browsers always send an Origin, and bots need not.
        if "origin" in headers and not origin_allowed(
            headers["origin"], headers.get("host", ""), self._state.settings.web_origins
        ):
            advice = "A page from that origin may not connect. The host can add --web-origin."
            return text_answer(HTTPStatus.FORBIDDEN, advice)
        response = websocket.accept(headers)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return text_answer(HTTPStatus(response.status_code), response.body.decode().strip())
        self._below.write(response.serialize())
        self.peer.count_memory("frame", 0)
        self._above = self._stack(self._below)
        if early := self._http.trailing_data[0]:
            self._above.receive(early)
        return None

    def _answer(self, answer: Answer, *, with_body: bool = True) -> None:
        status = answer.status
        headers = {**SECURITY_HEADERS, **answer.headers, "Connection": "close"}
        headers["Date"] = formatdate(usegmt=True)
        if status is not HTTPStatus.NOT_MODIFIED:
            headers["Content-Length"] = str(len(answer.body))
        head = h11.Response(status_code=status, reason=status.phrase, headers=[*headers.items()])
        self._below.write(self._http.send(head) + (answer.body if with_body else b""))
        self.close()

    def refuse(self, refusal: Refusal) -> None:
        super().refuse(refusal)
        unfinished = self._received and self._http.our_state is h11.IDLE
        if unfinished and refusal.code == ErrorCode.LIMIT_EXCEEDED:
            self._answer(text_answer(HTTPStatus.REQUEST_TIMEOUT, "The request was never finished."))
