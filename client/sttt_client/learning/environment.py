"""The game as a PettingZoo environment. An action is the wire's move: board * 9 + cell."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from sttt_protocol import Position, Rules
from sttt_protocol.rules import SIDES, Side

if TYPE_CHECKING:  # a sandbox may hide the engine, and `observe` works without it
    from ..engine.features import Array

_AGENTS: dict[str, Side] = {"player_0": "x", "player_1": "o"}


def env(rules: Rules = "standard", render_mode: str | None = None) -> Any:
    """`player_0` is X. The final rewards are 1, 0 and -1. A bad action raises IllegalMove."""
    return OrderEnforcingWrapper(_Environment(rules, render_mode))


def observe(position: Position, side: Side | None = None) -> Array:
    """Indexed by board, cell and plane, for `side` or else the side to move.

    The planes are its own marks, the other side's marks, and its legal moves.
    """
    side = side or position.side
    own, other = (position.x, position.o) if side == "x" else (position.o, position.x)
    legal = sum(1 << move for move in position.legal) if side == position.side else 0
    planes = [[own >> move & 1, other >> move & 1, legal >> move & 1] for move in range(81)]
    return np.array(planes, np.int8).reshape(9, 9, 3)


class _Environment(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "super_tic_tac_toe_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"unknown render_mode {render_mode!r}: choose ansi or human")
        self.position, self.render_mode = Position(rules), render_mode
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(81) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (9, 9, 3), np.int8),
                action_mask=spaces.Box(0, 1, (81,), np.int8),
            )
            for agent in _AGENTS
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game has no chance in it, so the seed changes nothing."""
        self.position = Position(self.position.rules)
        self.agents = list(_AGENTS)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> dict[str, Array]:
        planes = observe(self.position, _AGENTS[agent])
        return {"observation": planes, "action_mask": planes[:, :, 2].flatten()}

    def step(self, action: Any) -> None:
        if self.position.outcome:
            self._was_dead_step(action)
            return
        self.position = self.position.play(operator.index(action))
        self.agent_selection = self.possible_agents[SIDES.index(self.position.side)]
        if outcome := self.position.outcome:
            for agent, side in _AGENTS.items():
                self.rewards[agent] = {side: 1, "draw": 0}.get(outcome.result, -1)
                self.terminations[agent] = True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
