"""The Mesa agents of a team game."""

from collections.abc import Hashable
from typing import Any, NoReturn

import mesa

from langgames.model import read_only


class Robot(mesa.Agent):
    """A view of one robot's rows in its game's arrays. Only the game changes those."""

    learner = read_only("learner", "model.learner", "make a new game")

    def __init__(self, model: Any) -> None:
        self.index: int = model._next_robot()
        super().__init__(model)

    @property
    def node(self) -> Hashable:
        """The robot's node in the network, or its index where everyone meets everyone."""
        return self.model.graph.nodes[self.index] if self.model.graph else self.index

    def step(self) -> NoReturn:
        raise NotImplementedError("Robots play in pairs, not one by one: call the game's step().")

    def remove(self) -> NoReturn:
        raise NotImplementedError("A robot cannot leave its game: make a smaller game.")


class ReadOnly(dict):
    """A copy of a robot's state, which refuses the edits that would otherwise be lost on it."""

    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise TypeError("This only shows the robot's state, and cannot change it.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple:
        return type(self), (dict(self),)
