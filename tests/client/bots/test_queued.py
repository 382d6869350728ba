from contextlib import nullcontext
from types import SimpleNamespace

import trio
from trio.testing import wait_all_tasks_blocked

from sttt_client.bots.queued import DeadlineQueue, Queued
from sttt_client.turn import make_turn
from sttt_protocol import Clock, Position


def test_the_shortest_clock_thinks_next_and_a_game_that_ends_gives_up_its_place():
    async def scenario():
        thought, finish, scopes = [], trio.Event(), {}

        async def choose_move(turn):
            thought.append(turn.time_left_ms)
            await finish.wait()

        seat = SimpleNamespace(choose_move=choose_move)
        player = Queued(
            SimpleNamespace(name="bot", seat=lambda seed: nullcontext(seat)), DeadlineQueue()
        )

        async def ask(ms):
            with trio.CancelScope() as scopes[ms]:
                async with player.seat() as queued:
                    await queued.choose_move(make_turn("1", Position(), [], Clock(move_ms=ms), ms))

        async with trio.open_nursery() as nursery:
            for ms in (500_000, 900_000, 300_000, 50, 100):
                nursery.start_soon(ask, ms)
                await wait_all_tasks_blocked()
            assert thought == [500_000]
            for ms in (50, 500_000):
                scopes[ms].cancel()
                await wait_all_tasks_blocked()
            assert thought == [500_000, 100]
            finish.set()
        assert thought == [500_000, 100, 300_000, 900_000]

    trio.run(scenario)
