from learning.base import selects
from learning.delta_rule import DeltaRule
from learning.selection import EpsilonGreedy, Selection


class QLearning(DeltaRule):
    """Action values with ε-greedy selection (Watkins 1989).

    w[i] ← w[i] + rate (r − w[i]): a dialogue has no next state, so this is the delta rule.
    """

    selection: Selection = selects(EpsilonGreedy())
