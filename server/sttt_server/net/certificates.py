"""The certificates that the server shows: its own, and the one that the host may have given it."""

import ssl
from datetime import UTC, datetime
from pathlib import Path

import structlog

from sttt_protocol.identity import IDENTITY_NAME, fingerprint

from ..services.records.identity import Identity

log = structlog.get_logger()


def new_identity() -> Identity:
    """Clients know it by its fingerprint alone, so it names no address and never expires."""
    from cryptography import x509  # needed once in a server's life
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID

    key = ec.generate_private_key(ec.SECP256R1())
    serial = x509.random_serial_number()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Super Tic Tac Toe")])
    start, end = datetime(2020, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), serial, start, end)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(IDENTITY_NAME)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, der = serialization.Encoding.PEM, serialization.Encoding.DER
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    text = (secret + certificate.public_bytes(pem)).decode()
    return Identity(text, fingerprint(certificate.public_bytes(der)))


def read_identity(path: Path) -> Identity | None:
    """None if the file is missing or damaged."""
    try:
        load(path)
        text = path.read_text("ascii")
        certificate = ssl.PEM_cert_to_DER_cert(text[text.index("-----BEGIN CERTIFICATE") :])
    except (OSError, ValueError):
        return None
    return Identity(text, fingerprint(certificate))


def load(certificate: str | Path, key: str | None = None) -> ssl.SSLContext:
    """Raises OSError."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.options |= ssl.OP_NO_RENEGOTIATION
    context.load_cert_chain(certificate, key, password="")
    return context


class GivenCertificate:
    """The files of `--tls-cert` and `--tls-key`, which are read again when they change."""

    def __init__(self, certificate: str, key: str | None) -> None:
        """Raises OSError."""
        self._certificate, self._key = certificate, key
        self._seen = self._versions()
        self._context = load(certificate, key)

    def context(self) -> ssl.SSLContext:
        if (versions := self._versions()) != self._seen:
            self._seen = versions
            try:
                self._context = load(self._certificate, self._key)
                log.info("certificate_renewed", file=self._certificate)
            except OSError as error:  # such as a new certificate whose key is yet to be written
                log.warning("certificate_not_renewed", file=self._certificate, reason=str(error))
        return self._context

    def _versions(self) -> list[tuple[int, int, int]]:
        try:
            found = [Path(name).stat() for name in (self._certificate, self._key) if name]
        except OSError:
            return []
        return [(file.st_ino, file.st_ctime_ns, file.st_mtime_ns) for file in found]


def server_context(identity_file: Path, given: GivenCertificate | None) -> ssl.SSLContext:
    """A client that pins gets the server's own certificate, so that no renewal upsets it."""
    context = load(identity_file)
    if given:

        def choose(connection: ssl.SSLObject | ssl.SSLSocket, name: str | None, _: object) -> None:
            if name != IDENTITY_NAME:
                connection.context = given.context()

        context.sni_callback = choose
    return context
