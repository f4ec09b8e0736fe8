"""The games. Those listed here are on the command line too."""

from langgames.games.grammar import GrammarEvolution, GrammarGame
from langgames.games.naming import NamingGame
from langgames.games.signaling import SignalingGame
from langgames.model import Model

GAMES: tuple[type[Model], ...] = (NamingGame, SignalingGame, GrammarGame, GrammarEvolution)

__all__ = ["GAMES", "GrammarEvolution", "GrammarGame", "NamingGame", "SignalingGame"]
