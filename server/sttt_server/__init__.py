"""The server. Its public face is `sttt serve` and the wire; every module is private."""
