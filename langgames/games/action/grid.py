"""The world as a Mesa grid, which follows the arrays."""

from collections.abc import Sequence
from random import Random

import mesa
import numpy as np
from mesa.discrete_space import OrthogonalMooreGrid

from langgames import memory
from langgames.games.action.world import NONE, World

_BYTES_A_CELL = 2000


class Stage:
    """Mesa's cells take long to make, so this is built on first use."""

    def __init__(self, size: tuple[int, int], random: Random) -> None:
        job = f"Showing {size[0] * size[1]:,} cells as a Mesa grid"
        memory.require(size[0] * size[1] * _BYTES_A_CELL, job, "Use each robot's position instead.")
        self.size, self.grid = size, OrthogonalMooreGrid(size, torus=False, random=random)
        self._cells: dict[mesa.Agent, tuple[int, int]] = {}

    def follow(
        self, world: World, robots: Sequence[mesa.Agent], landmarks: Sequence[mesa.Agent]
    ) -> None:
        stands = world.stances["cell"]
        numbers = np.append(
            stands, np.where(world.holders == NONE, world.spots, stands[world.holders])
        )
        coordinates = zip(
            (numbers % world.width).tolist(), (numbers // world.width).tolist(), strict=True
        )
        cells = dict(zip((*robots, *landmarks), coordinates, strict=True))
        for agent, cell in self._cells.items():
            if cells.get(agent) != cell and agent in self.grid[cell].agents:
                self.grid[cell].remove_agent(agent)
        for agent, cell in cells.items():
            if self._cells.get(agent) != cell:
                self.grid[cell].add_agent(agent)
        self._cells = cells
