"""Learning rules. Each acts on one vector of weights, and knows nothing of the game around it."""

from learning.base import Learner
from learning.compiler import RuleError
from learning.delta_rule import DeltaRule
from learning.lateral_inhibition import LateralInhibition
from learning.minimal import Minimal
from learning.parameters import ParameterError
from learning.q_learning import QLearning
from learning.reward_inaction import RewardInaction
from learning.roth_erev import RothErev
from learning.selection import SELECTIONS, EpsilonGreedy, Greedy, Proportional, Selection, Softmax
from learning.win_stay_lose_randomize import WinStayLoseRandomize

LEARNERS: tuple[type[Learner], ...] = (
    Minimal,
    LateralInhibition,
    RothErev,
    QLearning,
    RewardInaction,
    DeltaRule,
    WinStayLoseRandomize,
)

__all__ = [
    "LEARNERS",
    "SELECTIONS",
    "DeltaRule",
    "EpsilonGreedy",
    "Greedy",
    "LateralInhibition",
    "Learner",
    "Minimal",
    "ParameterError",
    "Proportional",
    "QLearning",
    "RewardInaction",
    "RothErev",
    "RuleError",
    "Selection",
    "Softmax",
    "WinStayLoseRandomize",
]
