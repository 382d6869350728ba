"""Lets a host command check a token file before it sends the token anywhere."""

import hmac


def admin_proof(token: str, port: int) -> str:
    """Only a server that knows `token` can say this, and the port stops a relay."""
    return hmac.new(token.encode(), f"admin token on port {port}".encode(), "sha256").hexdigest()
