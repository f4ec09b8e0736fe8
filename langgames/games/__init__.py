"""The games. Those listed here are on the command line too."""

from langgames.games.action import ActionGame
from langgames.games.grammar import GrammarEvolution, GrammarGame
from langgames.games.naming import NamingGame
from langgames.games.signaling import SignalingGame
from langgames.model import Model

GAMES: tuple[type[Model], ...] = (
    NamingGame,
    SignalingGame,
    GrammarGame,
    GrammarEvolution,
    ActionGame,
)

__all__ = ["GAMES", "ActionGame", "GrammarEvolution", "GrammarGame", "NamingGame", "SignalingGame"]
