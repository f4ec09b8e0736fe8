from learning.base import Learner, Weights


class Minimal(Learner):
    """A success leaves only the option that won (Baronchelli et al. 2006).

    Success: w[i] ← 1 and each rival w ← 0. Failure: nothing.
    On a fixed table this is win-stay/lose-inaction.
    """

    def update(self, weights: Weights, choice: int, reward: float) -> None:
        if reward > 0:
            weights[:] = 0.0
            weights[choice] = 1.0

    @property
    def keeps_weights(self) -> bool:
        # A user's subclass or selection may tell the options apart.
        return not self.is_built_in()
