"""Sockets, and the layers between a socket and a session. Only `poller` and `connection` do I/O."""
