"""Format 3: the server's certificate, and the keys of paired devices."""

STATEMENTS: list[str] = [
    # One row. `pem` holds the private key and the certificate.
    "CREATE TABLE identity (id INTEGER PRIMARY KEY, pem TEXT NOT NULL, fingerprint TEXT NOT NULL)",
    # Until a device has paired, `address` is NULL and `secret_hash` is that of the one-time code.
    # `issuer_hash` is that of the admin's or helper's token that the device stands in for.
    """CREATE TABLE devices (
        id {serial}, secret_hash {blob} NOT NULL UNIQUE, issuer_hash {blob} NOT NULL,
        address TEXT, expires_at BIGINT NOT NULL)""",
]
