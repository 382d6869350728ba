"""The rules of tournaments, as pure functions: no SQL, locks, clock or process.

A tournament is its *facts* (`model`): the terms, the entries, the pairings with their results, and
the host's actions. All else follows from those. `advance` compares what should exist with what
does, and says what to do about the difference, whatever caused it.
"""
