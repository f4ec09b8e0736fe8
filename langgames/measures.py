"""How a model declares what it measures."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    kind: type
    meaning: str
    costly: bool = False  # it reads every weight, so `run()` leaves it out of some rows
