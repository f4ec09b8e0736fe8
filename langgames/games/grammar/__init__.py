"""Grammar consensus, by reinforcement and by evolution."""

from langgames.games.grammar.evolution import EvolvingRobot, GrammarEvolution
from langgames.games.grammar.game import GrammarGame, GrammarRobot

__all__ = ["EvolvingRobot", "GrammarEvolution", "GrammarGame", "GrammarRobot"]
