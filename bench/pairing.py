"""CPU time to pair each round of a large Swiss, and a full arena.

python -m bench.pairing [PLAYERS [ROUNDS]]
"""

import random
import sys
import time

from sttt_server.domain.tournament.formats.arena import Idle, pair_idle
from sttt_server.domain.tournament.formats.swiss import Contender, pair_round

TARGET_SECONDS = 2.0


def main(players: int = 1000, rounds: int = 12) -> int:
    chance = random.Random(1)
    field = {seed: Contender(seed) for seed in range(1, players + 1)}
    slowest = 0.0
    for number in range(1, rounds + 1):
        began = time.process_time()
        pairs = pair_round(list(field.values()))
        spent = time.process_time() - began
        slowest = max(slowest, spent)
        rematches = 0
        for first, second in pairs:
            if second is None:
                field[first].byes += 1
                field[first].points += 2
                continue
            rematches += second in field[first].opponents
            score = sum(chance.choice((0, 0, 0.5, 1, 1)) for _ in range(2))
            for one, other, gained in (first, second, score), (second, first, 2 - score):
                field[one].points += gained
                field[one].opponents.append(other)
        print(f"round {number:2}: {spent:.2f} s of CPU, {rematches} rematches")
    print(f"{players} players: at most {slowest:.2f} s; the target is {TARGET_SECONDS:.0f} s")
    for size in 1000, 4000:
        idle = [Idle(n, chance.randrange(40) / 2, n, n ^ 1, 0) for n in range(size)]
        began = time.process_time()
        pair_idle(idle, others_playing=False)
        print(f"an arena of {size}, all free: {1000 * (time.process_time() - began):.1f} ms of CPU")
    return int(slowest >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
