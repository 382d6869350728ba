"""The engine's view of a played game: what each move cost, and where the game turned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sttt_protocol import Outcome, Position, Result, Rules, Side
from sttt_protocol.messages import Review, ReviewedMove, Verdict
from sttt_protocol.rules import SIDES, other

from .search import Candidate, Engine

if TYPE_CHECKING:
    from .analyser import Analyser

NODES = 20_000  # for each position: a game then takes a few seconds

_VERDICTS: tuple[tuple[float, Verdict], ...] = (
    (0.3, "blunder"),
    (0.15, "mistake"),
    (0.08, "inaccuracy"),
)
_NEARLY_BEST = 0.04  # half of what an inaccuracy costs
_TRUSTED_SHARE = 0.05  # of the best move's visits: the score of a move seen less is a guess
_NEARLY_EVEN = 0.45
_CLEARLY_BEHIND = 0.3
_X_SCORES = {"x": 1.0, "draw": 0.5, "o": 0.0}


class View(NamedTuple):
    """X's expected points from 0 to 1, and the result under perfect play if that is known."""

    x_score: float
    proven: Result | None = None

    def score(self, side: Side) -> float:
        return self.x_score if side == "x" else 1 - self.x_score


@dataclass(frozen=True)
class MoveReview:
    """`ply` counts this move. Each view is of the position after its move. `also_good` are the
    moves that were not played and are nearly as good as `best`."""

    ply: int
    side: Side
    move: int
    view: View
    best: int
    best_view: View
    also_good: tuple[int, ...] = ()

    @property
    def cost(self) -> float:
        """The expected points that the mover gave up."""
        return self.best_view.score(self.side) - self.view.score(self.side)

    @property
    def verdict(self) -> Verdict | None:
        return next((verdict for least, verdict in _VERDICTS if self.cost >= least), None)


def review_game(
    engine: Engine,
    rules: Rules,
    moves: Sequence[int],
    nodes: int = NODES,
    progress: Callable[[int], None] = lambda analysed: None,
) -> list[MoveReview]:
    """`progress` is told how many moves have been analysed, from none to all."""
    searches = []
    for ply in range(len(moves) + 1):
        searches.append(engine.search(rules, moves[:ply], nodes=nodes))
        progress(ply)
    return _review(moves, searches, Position.from_moves(moves, rules).outcome)


def rank_moves(
    engine: "Analyser", position: Position, nodes: int = NODES
) -> list[tuple[int, View]]:
    """Every legal move and the view after it, best first. Each gets a search of its own."""

    def view_after(move: int) -> View:
        after = position.play(move)
        if after.outcome:
            return _final(after.outcome)
        return _best(engine.search_position(after, nodes), after.side)

    views = [(move, view_after(move)) for move in position.legal]
    return sorted(views, key=lambda pair: -pair[1].score(position.side))


def as_message(game: str, reviews: Sequence[MoveReview]) -> Review:
    turn = turning_point(reviews)
    moves = [
        ReviewedMove(
            x_score=round(move.view.x_score, 3),
            proven=move.view.proven,
            best=move.best,
            best_x_score=round(move.best_view.x_score, 3),
            best_proven=move.best_view.proven,
            verdict=move.verdict,
            also_good=list(move.also_good) if move.verdict else [],
        )
        for move in reviews
    ]
    return Review(game=game, moves=moves, turning_point=turn.ply if turn else None)


def _review(
    moves: Sequence[int], searches: Sequence[Sequence[Candidate]], outcome: Outcome | None
) -> list[MoveReview]:
    """`searches[n]` is the search after n moves; `outcome` is that of the last position.

    It works back from the end, so a move is judged by all that was found out after it.
    """
    view = _final(outcome) if outcome else _best(searches[len(moves)], SIDES[len(moves) & 1])
    reviews = []
    for ply, move in reversed(list(enumerate(moves))):
        side = SIDES[ply & 1]
        others = [candidate for candidate in searches[ply] if candidate.move != move]
        best, best_view = move, view
        if others and _view(others[0], side).score(side) > view.score(side):
            best, best_view = others[0].move, _view(others[0], side)
        reviews.append(MoveReview(ply + 1, side, move, view, best, best_view, _nearly_best(others)))
        all_proven = bool(view.proven) and all(candidate.proof for candidate in others)
        view = _before(best_view, side, all_proven)
    return reviews[::-1]


def _nearly_best(candidates: Sequence[Candidate]) -> tuple[int, ...]:
    return tuple(
        candidate.move
        for candidate in candidates[1:]
        if candidate.score >= candidates[0].score - _NEARLY_BEST
        and (candidate.proof or candidate.visits >= _TRUSTED_SHARE * candidates[0].visits)
    )


def turning_point(reviews: Sequence[MoveReview]) -> MoveReview | None:
    """The costliest move of the side that ends behind, since it last stood about even.

    In a game that ends level it is the worst mistake of either side, if there was one.
    """
    if not reviews:
        return None
    behind = [side for side in SIDES if reviews[-1].view.score(side) <= _CLEARLY_BEHIND]
    if not behind:
        worst = max(reviews, key=lambda move: move.cost)
        return worst if worst.verdict in ("mistake", "blunder") else None
    own = [move for move in reviews if move.side == behind[0]]
    even = [n for n, move in enumerate(own) if move.best_view.score(move.side) >= _NEARLY_EVEN]
    slips = [move for move in own[max(even, default=0) :] if move.cost > 0]
    return max(slips, key=lambda move: move.cost, default=None)


def _final(outcome: Outcome) -> View:
    return View(_X_SCORES[outcome.result], outcome.result)


def _view(candidate: Candidate, side: Side) -> View:
    results: dict[str | None, Result] = {"win": side, "draw": "draw", "loss": other(side)}
    # Only a proof is certain.
    score = candidate.score if candidate.proof else max(0.01, min(candidate.score, 0.99))
    return View(score if side == "x" else 1 - score, results.get(candidate.proof))


def _best(candidates: Sequence[Candidate], side: Side) -> View:
    all_proven = all(candidate.proof for candidate in candidates)
    return _before(_view(candidates[0], side), side, all_proven)


def _before(best_view: View, side: Side, all_proven: bool) -> View:
    """The view of a position, from that of its best move. One move proves only a win."""
    return best_view if all_proven or best_view.proven == side else View(best_view.x_score)
