"""What the two engines have in common. This module needs no extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from sttt_protocol import Rules

Proof = Literal["loss", "draw", "win"]
PROOFS: tuple[Proof, ...] = ("loss", "draw", "win")  # by the mover's half points


@dataclass(frozen=True)
class Candidate:
    """A legal move. `score` is the mover's expected points, from 0 to 1; exact with a `proof`."""

    move: int
    score: float
    proof: Proof | None
    visits: int


class Engine(Protocol):
    def search(self, rules: Rules, moves: Sequence[int], *, nodes: int) -> list[Candidate]:
        """The legal moves after `moves`, best first. It stops after `nodes`, or at a proof."""
