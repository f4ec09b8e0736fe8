"""How a model declares what it measures."""

import math
from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    kind: type
    meaning: str


def exact_chance(value: float) -> float:
    """`value` without the rounding error of long sums, so that certainty is exactly 1."""
    return 1.0 if value > 1 - 1e-10 else value if value > 1e-20 else 0.0


def surprise(chance: float) -> float:
    """One term of an entropy, in bits."""
    return -chance * math.log2(chance) if chance > 0 else 0.0
