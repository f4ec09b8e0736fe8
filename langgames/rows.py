"""When a run records a row of measures."""

import math
from typing import NamedTuple

MOST_ROWS = 400


class RowGrid(NamedTuple):
    """Rows at multiples of `unit` interactions, further apart as the run goes on."""

    unit: int
    growth: float  # the gap between rows, as a share of the time so far
    complete: bool  # whether every row has the costly measures too

    @classmethod
    def up_to(cls, limit: int, unit: int) -> "RowGrid":
        """A grid of at most MOST_ROWS rows, however early or late a run ends."""
        units = limit / unit
        return cls(unit, math.log(units) / MOST_ROWS if units > MOST_ROWS else 0.0, False)

    @classmethod
    def every(cls, interactions: int) -> "RowGrid":
        """Complete rows, evenly spaced."""
        return cls(interactions, 0.0, True)

    def after(self, now: int) -> int:
        passed = now // self.unit
        return (passed + 1 + int(passed * self.growth)) * self.unit


NO_ROWS = RowGrid(2**62, 0.0, False)
