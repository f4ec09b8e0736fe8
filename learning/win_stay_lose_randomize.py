from learning.base import Weights
from learning.minimal import Minimal


class WinStayLoseRandomize(Minimal):
    """Repeat what won, and start afresh after a failure (Barrett and Zollman 2009).

    Success: w[i] ← 1 and each rival w ← 0. Failure: all w ← 1.
    """

    def update(self, weights: Weights, choice: int, reward: float) -> None:
        if reward > 0:
            Minimal.update(self, weights, choice, reward)
        else:
            weights[:] = 1.0
