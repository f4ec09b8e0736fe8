"""The action game: verbs that make another robot do something."""

from langgames.games.action.game import ActionGame
from langgames.games.action.robot import ActionRobot

__all__ = ["ActionGame", "ActionRobot"]
