"""Many runs of a game, and what they say together."""

from langgames.experiments.scaling import Fit, Scaling
from langgames.experiments.study import Study
from langgames.experiments.sweeping import sweep

__all__ = ["Fit", "Scaling", "Study", "sweep"]
