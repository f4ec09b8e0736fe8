"""How a model declares what it measures."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    kind: type
    meaning: str
