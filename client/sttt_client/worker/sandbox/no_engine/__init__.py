"""What a sandbox shows in the place of `sttt_client.engine`."""

raise PermissionError(
    "the house's engine is closed to bots in this contest. "
    "Write a search of your own, or ask the host to allow the engine."
)
