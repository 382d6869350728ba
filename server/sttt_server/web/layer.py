"""HTTP and WebSocket on the web port. Only this file knows the websockets library.

A connection carries one HTTP request. At /ws it goes on as a WebSocket, each binary message of
which is one frame of the protocol without its length.
"""

from functools import lru_cache
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.exceptions import PayloadTooBig, SecurityError
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from sttt_protocol import ErrorCode, Refusal

from ..hub import Hub
from ..link import Link
from ..net.layer import Layer
from ..session import Session
from .pages import SECURITY_HEADERS, Answer, page_answer, text_answer
from .peers import client_address, origin_allowed

HEAD_BYTES = 32 * 1024
_END_OF_HEAD = b"\r\n\r\n"


class _Protocol(ServerProtocol):
    """Also says whether the bytes so far stop between two frames."""

    mid_frame = False

    def receive_data(self, data: bytes | bytearray) -> None:
        self.mid_frame = True
        super().receive_data(data)

    def recv_frame(self, frame: Frame) -> None:
        self.mid_frame = bool(self.reader.buffer)
        super().recv_frame(frame)


@lru_cache(1)  # a whole audience is sent the same frame, one after another
def _as_message(frame: bytes) -> bytes:
    return Frame(Opcode.BINARY, frame[4:]).serialize(mask=False)


def _header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


class WebLayer(Layer):
    __slots__ = ("_closed", "_hub", "_protocol", "_session", "_unfinished")

    def __init__(self, below: Link, hub: Hub) -> None:
        super().__init__(below)
        self._hub = hub
        self._protocol = _Protocol(max_size=hub.limits.frame_bytes)
        self._session: Session | None = None  # until the upgrade
        self._unfinished = bytearray()  # the request's head; later, a message's fragments
        self._closed = False

    def receive(self, data: bytes) -> None:
        if self._closed:
            return
        if self._session is None:
            data = self._read_head(data)
        if self._session is not None and data:
            self._read_messages(self._session, data)

    def _read_head(self, data: bytes) -> bytes:
        """Returns whatever came after the head."""
        self._unfinished += data
        rest = bytes(self._unfinished.partition(_END_OF_HEAD)[2])
        self._protocol.receive_data(data[: len(data) - len(rest)])
        problem = self._protocol.handshake_exc
        if isinstance(problem, SecurityError) or len(self._unfinished) - len(rest) > HEAD_BYTES:
            status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
            self._answer(text_answer(status, "The request's address or headers are too large."))
        elif problem:
            status = HTTPStatus.BAD_REQUEST
            self._answer(text_answer(status, "This port takes HTTP requests without a body."))
        elif events := self._protocol.events_received():
            [request] = events
            assert isinstance(request, Request)
            self._unfinished.clear()
            if answer := self._route(request):
                self._answer(answer, with_body=request.method != "HEAD")
        return rest

    def _route(self, request: Request) -> Answer | None:
        """None if the request was a WebSocket's handshake, and has been answered."""
        hub, path = self._hub, request.path.partition("?")[0]
        try:
            forwarded_for = _header(request, "X-Forwarded-For")
            address = client_address(self.address, forwarded_for, hub.settings.trusts)
        except ValueError:
            return text_answer(HTTPStatus.BAD_REQUEST, "X-Forwarded-For must hold IP addresses.")
        if address != self.address:
            self.set_address(address)

        if request.method not in ("GET", "HEAD"):
            answer = text_answer(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.")
            return answer._replace(headers={**answer.headers, "Allow": "GET, HEAD"})
        if path == "/ws":
            return self._upgrade(request)
        if self.refusal:
            return text_answer(HTTPStatus.SERVICE_UNAVAILABLE, self.refusal.message)
        if path == "/healthz":
            problem = hub.problem()
            status = HTTPStatus.SERVICE_UNAVAILABLE if problem else HTTPStatus.OK
            return text_answer(status, problem or "ok")
        if path == "/metrics":
            headers = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
            return Answer(HTTPStatus.OK, headers, hub.metrics.render())
        return page_answer(
            path,
            if_none_match=_header(request, "If-None-Match"),
            accept_encoding=_header(request, "Accept-Encoding"),
        )

    def _upgrade(self, request: Request) -> Answer | None:
        # Browsers always send an Origin, and bots need not.
        if "Origin" in request.headers and not origin_allowed(
            _header(request, "Origin"), _header(request, "Host"), self._hub.settings.web_origins
        ):
            advice = "A page from that origin may not connect. The host can add --web-origin."
            return text_answer(HTTPStatus.FORBIDDEN, advice)
        response = self._protocol.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return text_answer(HTTPStatus(response.status_code), response.body.decode().strip())
        self._protocol.send_response(response)
        self._protocol.mid_frame = False
        self._send_control()
        self._session = Session(self._hub, self)  # it refuses a link that is over a limit
        return None

    def _answer(self, answer: Answer, *, with_body: bool = True) -> None:
        status, body = answer.status, answer.body
        headers = Headers({**SECURITY_HEADERS, **answer.headers, "Connection": "close"})
        if status is not HTTPStatus.NOT_MODIFIED:
            headers["Content-Length"] = str(len(body))
        response = Response(status.value, status.phrase, headers, body if with_body else b"")
        self.below.write(response.serialize())
        self.close()

    def _read_messages(self, session: Session, data: bytes) -> None:
        protocol = self._protocol
        advanced = not self._mid_message
        protocol.receive_data(data)
        try:
            for frame in protocol.events_received():
                assert isinstance(frame, Frame)
                if (body := self._assemble(session, frame)) is not None:
                    session.receive(body)
                    advanced = True
            self._check_framing()
        except Refusal as refusal:
            session.refuse_in_turn(refusal)
            return
        if protocol.close_rcvd:
            session.finish()
            return
        self._send_control()
        if advanced or not self._mid_message:
            self.expect("frame", self._mid_message)

    @property
    def _mid_message(self) -> bool:
        protocol = self._protocol
        return protocol.mid_frame or protocol.current_size is not None

    def _assemble(self, session: Session, frame: Frame) -> bytes | None:
        """The message that this frame completes, if any. Raises Refusal."""
        if frame.opcode is Opcode.TEXT:
            raise Refusal(ErrorCode.BAD_FRAME, "send each msgpack map as a binary message")
        if frame.opcode in (Opcode.BINARY, Opcode.CONT):
            self._unfinished += frame.data
            if frame.fin:
                body = bytes(self._unfinished)
                self._unfinished.clear()
                return body
        # Pings and fragments never reach the session, so they are counted here.
        hub = self._hub
        if hub.settings.is_limited(self.address) and not hub.requests.take(
            session.serial, hub.clock.real_ms
        ):
            message = f"the limit is {hub.limits.requests_per_second} pings and fragments a second"
            raise Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=True)
        return None

    def _check_framing(self) -> None:
        problem, limit = self._protocol.parser_exc, self._hub.limits.frame_bytes
        if isinstance(problem, PayloadTooBig):
            raise Refusal(ErrorCode.FRAME_TOO_LARGE, f"a message may have at most {limit} bytes")
        if problem:
            raise Refusal(ErrorCode.BAD_FRAME, f"that is not a WebSocket frame: {problem}")

    def _send_control(self) -> None:
        if control := b"".join(self._protocol.data_to_send()):
            self.below.write(control)

    def write(self, data: bytes) -> None:
        # Past the library, whose close frame waits for `close`: the error must go out before it.
        if not self._closed:
            self.below.write(_as_message(data))

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
        if self._protocol.close_sent:
            self._send_control()
        self.below.close()

    def refuse(self, refusal: Refusal) -> None:
        if self._session:
            self._session.refuse(refusal)
        elif self._unfinished and refusal.code == ErrorCode.LIMIT_EXCEEDED:
            self._answer(text_answer(HTTPStatus.REQUEST_TIMEOUT, "The request was never finished."))
        else:
            self.close()

    def lost(self) -> None:
        # Only a close frame is a goodbye: a proxy ends the stream neatly for a dead client too.
        if session := self._session:
            self._session, self._closed = None, True
            session.lost()
