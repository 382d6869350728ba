"""The compiled search of house:master: alpha-beta, with a table of the positions that it has seen.

Depth is a budget, and need not be whole. An uncertain position gets more of it. A position gets
less the further its score lies outside the window, measured against its uncertainty, and so does a
move the less promising it looks. The numbers here, in `ordering.py` and in `corrections.py` were
tuned together, by games between slightly different settings.
"""

import numpy as np

from .corrections import correction, note_error
from .memory import NO_MOVE, Record
from .ordering import bring_forward, list_moves, note_cutoff
from .state import (
    COUNT,
    DRAW,
    NTH_BIT,
    PLAYABLE,
    SIDE,
    UNKNOWN,
    State,
    compiled,
    copy_state,
    deciding_boards,
    free_cells,
    inlined,
    may_win,
    play,
)
from .tables import judge
from .transpositions import AT_LEAST, AT_MOST, EXACT, index_of, key_of, remember, settles

# Scores are for the side to move. The network's 1 is ONE, and a sure win is WIN less its ply.
ONE, SURE, WIN = 9_000, 10_000, 20_000

_BOLDNESS = 0.3  # the searching side likes uncertain positions, since level play mostly ends drawn

# What a position takes from the depth.
_PER_GAP_ABOVE, _PER_GAP_BELOW, _LEAST_UNCERTAINTY = 3.55, 0.95, 0.145
_PER_UNCERTAINTY = -2.45
_WHEN_BELOW = 0.52  # and it gives as much when above
_WITH_NO_KNOWN_MOVE, _DEEP = 1.1, 4
# What a move takes from it.
_ONLY_MOVE, _FREE_MOVE = 0.57, 1.12
_LATE_MOVE, _PER_PROMISE, _PER_DEPTH, _IN_A_WIDE_WINDOW = -0.42, 1.12, 0.03, 0.55
_PER_PLACE = 0.62 * np.log(np.arange(1, 83))
_WORTH_A_SECOND_LOOK = 2.0  # a move that did well is searched again if it lost more depth than this
_NOT_WORTH_A_LOOK = -2.7  # a late move is passed over if it is left with less

_TOWARDS_BETA = 0.52  # how much of its excess a score loses, as one good move may be misjudged


@inlined
def _reduction(score: int, uncertainty: float, alpha: int, beta: int) -> float:
    """For a position whose score is expected to be about `score`."""
    above = score >= beta
    reduction = _PER_UNCERTAINTY * uncertainty + (-_WHEN_BELOW if above else _WHEN_BELOW)
    if beta - alpha == 1 and abs(beta) <= SURE:
        gap = _PER_GAP_ABOVE * (score - beta) if above else _PER_GAP_BELOW * (alpha - score)
        reduction += gap / (SURE * (uncertainty + _LEAST_UNCERTAINTY))
    return reduction


@inlined
def _cost_of_a_move(state: State) -> float:
    playable = np.uint64(state[PLAYABLE])
    if COUNT[playable] > 1:
        return _FREE_MOVE
    return _ONLY_MOVE if COUNT[free_cells(state, NTH_BIT[playable, 0])] == 1 else 1.0


@inlined
def _lateness(shortfall: float, searched: int, depth: float, wide: bool) -> float:
    """What a move loses for coming after others, with `shortfall` less promise than the best."""
    lateness: float = _LATE_MOVE + _PER_PROMISE * shortfall + _PER_PLACE[searched]
    return max(0.0, lateness * (1 + _PER_DEPTH * depth) * (_IN_A_WIDE_WINDOW if wide else 1.0))


@inlined
def _draw_settles(state: State, alpha: int, beta: int) -> bool:
    """Whether the score can be called 0, because a side that can no longer win would have to."""
    mover, rival = may_win(state, state[SIDE]), may_win(state, 1 - state[SIDE])
    return (not mover and (alpha >= 0 or not rival)) or (not rival and beta <= 0)


@inlined
def _make_move(state: State, move: int, after: State, ply: int) -> tuple[bool, int]:
    """Whether the game is decided, by this move or by a reply that wins at once, and its score."""
    copy_state(state, after)
    result = play(after, move // 9, move % 9)
    if result != UNKNOWN:
        return True, (result - DRAW) * (WIN - ply)
    return deciding_boards(after, after[SIDE]) & after[PLAYABLE] != 0, ply + 1 - WIN


@compiled
def search(
    tables: Record, memory: Record, ply: int, last: int, depth: float, alpha: int, beta: int
) -> int:
    """The score of `memory.states[ply]`, which the move `last` led to.

    Once the nodes or the time have run out, only `memory.best_move` means anything.
    """
    memory.nodes_left -= 1
    state, root, wide = memory.states[ply], ply == memory.root, beta - alpha > 1
    if not root and _draw_settles(state, alpha, beta):
        return 0
    key = key_of(state, memory.root)
    entry = memory.entries[index_of(memory, key)]
    if entry.key == key:
        score: int = entry.score
        bound, known = entry.bound, entry.move
        if not root and settles(entry, 0.0 if abs(score) > SURE else depth, alpha, beta):
            return score
        judged, uncertainty = entry.judged, entry.uncertainty / 256
    else:
        value, uncertainty = judge(tables, memory, state)
        boldness = -_BOLDNESS if (ply - memory.root) & 1 else _BOLDNESS
        score = judged = int((value + boldness * uncertainty) * ONE)
        bound, known = 0, NO_MOVE
        if entry.depth < 8:  # a position that is only judged does not displace a searched one
            remember(entry, key, judged, uncertainty, score, bound, known, 0.0)

    static = judged + int(correction(memory, state, uncertainty) * ONE)
    static = max(1 - SURE, min(static, SURE - 1))
    expected = score if bound & (AT_LEAST if score > static else AT_MOST) else static
    left = depth - _reduction(expected, uncertainty, alpha, beta)
    if left <= 0 and not root:
        return expected
    if known == NO_MOVE and depth > _DEEP:
        left -= _WITH_NO_KNOWN_MOVE

    memory.moves[ply, 0], count, listed = known, int(known != NO_MOVE), False
    best, best_move, to_beat, highest, searched = -2 * WIN, known, alpha, 0.0, 0
    deeper, after = left - _cost_of_a_move(state), memory.states[ply + 1]
    for place in range(81):
        if place == count and not listed:  # the known move often makes the list needless
            (count, highest), listed = list_moves(tables, memory, ply, last, known, key), True
        if place == count:
            break
        move, promise = bring_forward(memory, ply, place, count)
        bonus = memory.bonus[move] if root else 0
        low, high = to_beat - bonus, beta - bonus
        decided, score = _make_move(state, move, after, ply)
        if not decided:
            if searched:
                late = _lateness(highest - promise, searched, left, wide)
                if deeper - late < _NOT_WORTH_A_LOOK and best > -SURE and not wide:
                    best = max(best, min(expected, alpha))
                    break
                score = -search(tables, memory, ply + 1, move, deeper - late, -low - 1, -low)
                if score > low and late > _WORTH_A_SECOND_LOOK and deeper > 0:
                    score = -search(tables, memory, ply + 1, move, deeper, -low - 1, -low)
            if not searched or (low < score < high and deeper > 0):
                score = -search(tables, memory, ply + 1, move, deeper, -high, -low)
            if memory.nodes_left <= 0 or memory.out_of_time:
                return 0
            searched += 1
        best = max(best, score + bonus)
        if best > to_beat:
            to_beat, best_move = best, move
            if root:
                memory.best_move = move
            if best >= beta:
                note_cutoff(memory, ply, last, place, left)
                break

    bound = AT_LEAST if best >= beta else EXACT if best > alpha else AT_MOST
    if bound & (AT_LEAST if best > static else AT_MOST):
        note_error(memory, state, uncertainty, (best - judged) / ONE, depth)
    if not wide and -SURE < beta <= best < SURE:
        best -= int(_TOWARDS_BETA * (best - beta))
    remember(entry, key, judged, uncertainty, best, bound, best_move, depth)
    return best
