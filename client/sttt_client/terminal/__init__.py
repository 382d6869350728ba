"""The game on a terminal: playing, watching and replaying."""
