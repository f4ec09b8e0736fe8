"""What a run gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Outcome = Literal["consensus", "stalled", "limit"]


def plain(value: Any) -> Any:
    """A parameter's value as plain data."""
    return value.describe() if hasattr(value, "describe") else value


@dataclass(frozen=True)
class Result:
    """How a run ended. `Game(**result.parameters, rng=result.seed).run()` plays it again."""

    game: str
    outcome: Outcome  # "stalled": consensus has become impossible
    consensus_time: int | None  # in interactions
    interactions: int
    seed: int
    parameters: dict[str, Any]  # the values used, defaults included
    final: dict[str, Any]  # each measure at the end
    notices: tuple[str, ...]  # what was dropped from the input, or left unused
    _rows: dict[str, list] = field(repr=False, compare=False)
    _panels: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def converged(self) -> bool:
        return self.outcome == "consensus"

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Each measure over time. A costly one is NaN in the rows where it was not taken."""
        return pd.DataFrame(self._rows)

    def plot(self, *measures: str, path: str | Path | None = None) -> "Figure":
        """Draw `measures` (by default the game's main ones) over time, and save to any `path`."""
        from langgames import plots

        title = f"{self.game.capitalize()} game, {self.parameters['population']:,} robots"
        title += f", {self.parameters['learner'].short_name()}"
        figure = plots.curves(self.curves, measures or self._panels, self.consensus_time, title)
        return plots.finish(figure, path)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the curves, as plain data."""
        names = "game outcome converged consensus_time interactions seed final notices"
        return {name: getattr(self, name) for name in names.split()} | {
            "parameters": {name: plain(value) for name, value in self.parameters.items()}
        }

    def __str__(self) -> str:
        if self.converged:
            ending = f"Consensus after {self.consensus_time:,} interactions"
        elif self.outcome == "stalled":
            ending = f"Stalled after {self.interactions:,} interactions: consensus is impossible"
        else:
            watched = min(self.interactions, self.parameters["limit"])
            ending = f"No consensus within {watched:,} interactions"
        return f"{ending} (seed {self.seed})."
