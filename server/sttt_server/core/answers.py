"""Whether the next commit should wait for the answers to the turns that were just sent.

An answer that just misses a commit waits for two. Where commits are slow, as with a distant
database or a slow disk, a short wait therefore saves quick players much more than it costs.
It gains nothing for one game alone, or with players who think: when waits keep coming up empty,
only a few a second are tried.
"""

SLOW_MS = 3
SLOW_COMMITS = 4  # in a row
STEPS, STEP_SECONDS = 8, 0.0002  # the wait ends at the step by which all have answered
MOST_MS = 2  # in all, since a step also reads whatever else has come
MOST_CREDIT = 8
RETRY_MS = 250


class AnswerWait:
    def __init__(self) -> None:
        self._slow_commits = self._retry_at = 0
        self._credit = 1  # waits that may still come up empty

    def count_commit(self, took_ms: int) -> None:
        self._slow_commits = self._slow_commits + 1 if took_ms >= SLOW_MS else 0

    def is_worthwhile(self, turns: int, queued_moves: int, real_ms: int) -> bool:
        shared = turns > 0 and turns + queued_moves > 1
        promising = self._credit > 0 or real_ms >= self._retry_at
        return shared and promising and self._slow_commits >= SLOW_COMMITS

    def count_wait(self, turns: int, answers: int, real_ms: int) -> None:
        change = 1 if 2 * answers >= turns else -1
        self._credit = max(0, min(self._credit + change, MOST_CREDIT))
        self._retry_at = real_ms + RETRY_MS
