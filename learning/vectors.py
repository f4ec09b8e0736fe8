"""Passes over a vector of weights that several rules share."""

import numpy as np

from learning.compiler.lanes import extremes

NEGLIGIBLE = 1e-200


def total(weights: np.ndarray) -> float:
    whole = 0.0
    for i in range(len(weights)):
        whole += weights[i]
    return whole


def highest(weights: np.ndarray) -> float:
    return extremes(weights)[1]


def flushed(weight: float) -> float:
    """`weight`, or 0 before it decays into the subnormal numbers, on which processors crawl."""
    return weight if abs(weight) > NEGLIGIBLE else 0.0


def shrink(weights: np.ndarray, share: float) -> None:
    """Take `share` off every weight."""
    if share > 0:
        for i in range(len(weights)):
            weights[i] = flushed(weights[i] * (1 - share))


def inhibit(weights: np.ndarray, choice: int, share: float) -> None:
    """Lateral inhibition: take `share` off each rival of `choice`."""
    chosen = weights[choice]
    shrink(weights, share)
    weights[choice] = chosen
