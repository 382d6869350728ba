"""The positions from which a tournament's games begin."""

from random import Random

from sttt_protocol import Position, Rules
from sttt_protocol.openings import balanced_openings

from .model import Pairing, Tournament

USUAL_MOVES = 4  # the length of the balanced ones


def built_in(length: int, rules: Rules, seed: str) -> list[list[int]]:
    """The balanced ones in an order of chance, cut short or continued by chance to this length."""
    chance = Random(seed)
    found = [list(moves) for moves in dict.fromkeys(one[:length] for one in balanced_openings())]
    for moves in found:
        position = Position.from_moves(moves, rules)
        while len(moves) < length:
            moves.append(chance.choice(position.legal))
            position = position.play_unchecked(moves[-1])
    chance.shuffle(found)
    return found


def number_for(tournament: Tournament, pairing: Pairing, index: int) -> int | None:
    """Each two games have one opening, from both sides. All boards of a round have the same."""
    if not tournament.openings:
        return None
    in_turn = tournament.traits.continuous and pairing.round
    turn = pairing.board if in_turn else pairing.round or 1
    return ((turn - 1) * tournament.games_per_pairing + index) // 2 % tournament.openings
