"""The agents of the action game's world."""

from typing import Any

import mesa
import pandas as pd

from langgames.games.action.world import NONE
from langgames.games.naming.lexicons import spelt
from langgames.games.robot import ReadOnly, Robot, sole_best


class _OnGrid:
    """Only actions change the world, so a position can be read and not set."""

    model: Any

    def _cell_number(self) -> int:
        raise NotImplementedError

    @property
    def position(self) -> tuple[int, int]:
        y, x = divmod(self._cell_number(), self.model._rules.world.width)
        return x, y

    @property
    def cell(self) -> Any:
        """In `game.grid`."""
        return self.model.grid[self.position]


class ActionRobot(_OnGrid, Robot):
    """Its `lexicon` has, for each meaning, its words and their weights, the strongest first."""

    def __init__(self, model: Any, **keywords: Any) -> None:
        super().__init__(model, **keywords)
        if not model._making_robots:
            model._settle()

    @property
    def _stance(self) -> Any:
        row = self.index
        return self.model._rules.world.stances[row]

    def _cell_number(self) -> int:
        return int(self._stance["cell"])

    @property
    def posture(self) -> str | None:
        return _name(self.model._repertoire.movements, self._stance["posture"])

    @property
    def pointing_at(self) -> str | None:
        return _name(self.model._repertoire.targets, self._stance["pointing"])

    @property
    def holding(self) -> str | None:
        return _name(self.model._repertoire.targets, self._stance["holding"])

    @property
    def motor_commands(self) -> tuple[str, ...]:
        """What each one truly does. No robot can read this, not even its own."""
        row, names = self.index, self.model._repertoire.movements
        return tuple(
            names[movement]
            for movement in self.model._rules.bodies.wiring.reshape(-1, len(names))[row]
        )

    @property
    def body_image(self) -> pd.DataFrame:
        """For each sight of a movement, the score of each motor command."""
        row, names = self.index, self.model._repertoire.movements
        scores = self.model._rules.bodies.images.reshape(-1, len(names), len(names))[row]
        return pd.DataFrame(scores, pd.Index(names, name="sight"), copy=True).rename_axis(
            columns="motor command"
        )

    @property
    def expressions(self) -> dict[Any, Any]:
        """For each practised command, the words that the robot prefers, or else None."""
        repertoire = self.model._repertoire
        best = [sole_best(words) for words in self.lexicon.values()]
        parts = repertoire.table.parts.reshape(-1, 2)
        said = {
            repertoire.commands[c]: [best[m] for m in parts[c] if m != NONE]
            for c in repertoire.table.practised
        }
        return {
            command: None if None in words else " ".join(words) for command, words in said.items()
        }

    def _read_lexicon(self, row: int) -> dict:
        game = self.model
        held, robots = game._rules.inventories, game._meetings.population
        return ReadOnly(
            {
                meaning: spelt(held, number * robots + row, game._spellings)
                for number, meaning in enumerate(game._repertoire.meanings)
            }
        )


class Landmark(_OnGrid, mesa.Agent):
    """A place or a thing. It stands in the grid, but is not among `game.agents`."""

    def __init__(self, model: Any, number: int) -> None:
        self._number = number
        self.name: str = model._repertoire.targets[number]
        self.is_thing: bool = number >= model.places
        super().__init__(model)

    def _cell_number(self) -> int:
        holder = self.holder
        return holder._cell_number() if holder else int(self.model._rules.world.spots[self._number])

    @property
    def holder(self) -> ActionRobot | None:
        self.model._settle()
        self.model._make_robots()
        row = self.model._rules.world.holders[self._number]
        return None if row == NONE else self.model._robots[row]

    def __repr__(self) -> str:
        return f"<{'Thing' if self.is_thing else 'Place'} {self.name} at {self.position}>"


def _name(names: tuple[str, ...], number: int) -> str | None:
    return None if number == NONE else names[number]
