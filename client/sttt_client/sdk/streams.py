"""Opening a stream to a server, and making sure that no token goes to anybody else."""

import re
import ssl
from pathlib import Path

import trio

from sttt_protocol import ErrorCode
from sttt_protocol.identity import IDENTITY_NAME, fingerprint, names_another_server
from sttt_protocol.messages import Request, TakeWork

from ..errors import ClientError, Refused
from . import pins
from .address import Address, Server

_HOSTS_TOKEN = re.compile("[ah][0-9a-f]{40}")  # the admin token, or a helper's


async def open_stream(server: Server, address: Address) -> trio.abc.Stream:
    """Trio sets TCP_NODELAY. Raises OSError, trio.BrokenResourceError or ClientError."""
    if not (address.pinned or address.scheme == "tls"):
        return await trio.open_tcp_stream(address.host, address.port)
    context = _pinning_context() if address.pinned else _verifying_context(server.tls_ca)
    stream = trio.SSLStream(
        await trio.open_tcp_stream(address.host, address.port),
        context,
        server_hostname=IDENTITY_NAME if address.pinned else address.host,
        https_compatible=True,  # frames carry their lengths, so a missing goodbye hides nothing
    )
    try:
        await stream.do_handshake()
        if address.pinned:
            pins.check(server, address, _fingerprint_of(stream))
    except BaseException as error:
        await trio.aclose_forcefully(stream)
        if isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
            cause.add_note(_certificate_advice(cause.verify_code, server.tls_ca))
        raise
    return stream


def check_tokens(message: Request, address: Address, stream: trio.abc.Stream) -> None:
    """Raises ClientError if the message has a token that must not go down this stream."""
    token, admin_token = (getattr(message, name, None) or "" for name in ("token", "admin_token"))
    if address.in_the_clear:
        others = [token, *(getattr(message, "tokens", None) or ())]
        if admin_token or isinstance(message, TakeWork) or any(map(_HOSTS_TOKEN.match, others)):
            raise ClientError(
                "the admin token, a helper's and a worker's are never sent in the clear: "
                f"write the address without tcp://, as {address._replace(scheme='')}"
            )
    elif any(is_for_another_server(one, address, stream) for one in (token, admin_token) if one):
        problem = f"the token was not sent: it is mistyped, or {address} is not its server"
        raise Refused(ErrorCode.BAD_TOKEN, problem)


def is_for_another_server(token: str, address: Address, stream: trio.abc.Stream) -> bool:
    return address.pinned and names_another_server(token, _fingerprint_of(stream))


def _fingerprint_of(stream: trio.abc.Stream) -> str:
    assert isinstance(stream, trio.SSLStream)
    return fingerprint(stream.getpeercert(binary_form=True))


def _pinning_context() -> ssl.SSLContext:
    """No authority vouches for the certificate: its fingerprint is compared instead."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def _verifying_context(tls_ca: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=tls_ca)
    except OSError as error:
        raise ClientError(f"cannot read a PEM certificate from {tls_ca}: {error}") from None


def _certificate_advice(code: int, tls_ca: Path | None) -> str:
    """By OpenSSL's X509_V_ERR codes."""
    if code in (2, 7, 18, 19, 20, 21):
        if tls_ca:
            return f"it was not signed by the authority in {tls_ca}"
        return "if the server made its own, leave out tls://; for a private one, give --tls-ca FILE"
    if code in (9, 10):
        return "check this machine's date, or ask the host to renew it"
    if code in (62, 64):
        return "use the name for which it was made"
    return "leave out tls:// to use the certificate that the server made itself"


def explain(error: BaseException) -> str:
    """Why a stream failed, in a few words."""
    while inner := error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__:
        error = inner
    if isinstance(error, ssl.SSLCertVerificationError):
        reasons = [error.verify_message.rstrip("."), *getattr(error, "__notes__", ())]
        return f"its certificate is not trusted: {'; '.join(reasons)}"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}); if the server has no TLS, write tcp://HOST:PORT"
    return (getattr(error, "strerror", None) or "the connection broke").rpartition(": ")[2].lower()
