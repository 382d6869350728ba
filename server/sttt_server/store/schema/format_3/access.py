"""Format 3: certificates, and the keys of paired devices."""

STATEMENTS: list[str] = []
