"""The naming game."""

from langgames.games.naming.game import NamingGame, NamingRobot

__all__ = ["NamingGame", "NamingRobot"]
