"""The page, and the protocol over a WebSocket."""
