"""A slow commit waits briefly for quick answers, where that gains something, and nobody pays."""

import pytest

from sttt_server.core.answers import MOST_CREDIT, MOST_MS, RETRY_MS, SLOW_COMMITS, SLOW_MS
from tests.support.games import random_game
from tests.support.wire import frame, start_game

MOVES = random_game(1)[0]


class Table:
    """Two players with some games in step. Each pause of the server's takes a millisecond."""

    def __init__(self, core, games, commit_ms=SLOW_MS):
        self.core, self.commit_ms, self.ply = core, commit_ms, 0
        self.players = core.player(), core.player()
        self.games = [start_game(*self.players) for _ in range(games)]
        core.settle()
        self._move()
        core.turn()
        for _ in range(SLOW_COMMITS):
            self.play(answer_at=1)

    def _move(self):
        for game in self.games:
            move = {"type": "move", "game": game, "ply": self.ply, "move": MOVES[self.ply]}
            self.core.unread.append((self.players[self.ply % 2], frame(move)))
        self.ply += 1

    def play(self, answer_at):
        """Finishes a commit. The answers come in that pause, or else later. Gives the pauses."""
        core, pauses, ply = self.core, [], self.ply

        def pause(seconds):
            pauses.append(seconds)
            core.real_ms += 1
            if len(pauses) == answer_at:
                self._move()

        core.network.pause = pause
        core.real_ms += self.commit_ms
        core.pipeline.finish_commit()
        core.turn()
        if self.ply == ply:
            self._move()
            core.turn()
        return len(pauses)


def test_quick_answers_join_the_next_commit_and_are_not_charged_for_the_wait(sqlite_core):
    table = Table(sqlite_core, games=3)
    assert table.play(answer_at=3) == 3
    stored = [(ply, spent_ms) for _, ply, _, spent_ms in sqlite_core.pipeline.waiting.moves]
    assert stored == [(table.ply - 1, 0)] * 3


@pytest.mark.parametrize(
    ("games", "commit_ms"), [(1, SLOW_MS), (3, SLOW_MS - 1)], ids=["one game", "quick commits"]
)
def test_there_is_no_wait_that_would_gain_nothing(sqlite_core, games, commit_ms):
    assert Table(sqlite_core, games, commit_ms).play(answer_at=1) == 0


def test_waits_for_players_who_think_are_bounded_and_soon_given_up(sqlite_core):
    table = Table(sqlite_core, games=3)
    for _ in range(2 * MOST_CREDIT):
        assert table.play(answer_at=1) == 1
    pauses = [table.play(answer_at=None) for _ in range(MOST_CREDIT + 2)]
    assert pauses == [MOST_MS + 1] * MOST_CREDIT + [0, 0]
    table.commit_ms = RETRY_MS
    assert table.play(answer_at=1) == 1


def test_a_wait_does_not_make_the_next_commit_seem_slow(sqlite_core):
    table = Table(sqlite_core, games=3)
    assert table.play(answer_at=2) == 2
    table.commit_ms = SLOW_MS - 1
    assert table.play(answer_at=2) == 0
