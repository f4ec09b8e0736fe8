import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from langgames import GrammarEvolution, GrammarGame
from langgames.games import GAMES


def assert_same_mean(sample, expected, expected_error=0.0):
    """Within 4 standard errors of the difference."""
    error = np.hypot(np.std(sample, ddof=1) / np.sqrt(len(sample)), expected_error)
    assert abs(np.mean(sample) - expected) <= 4 * error, (np.mean(sample), expected, error)


def python(*arguments, **environment):
    """What a fresh Python prints."""
    done = subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        text=True,
        env=os.environ
        | {
            "MPLBACKEND": "Agg",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": str(Path(__file__).parent),
        }
        | environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def lexicons(game):
    return [robot.lexicon for robot in game.agents]


def label(value):
    """A test's name for a value, the same in every process."""
    return re.sub(r" at 0x\w+", "", str(value))


class GrammarInPairs(GrammarGame):
    """The grammar game with rounds of random pairs, as the other games have them."""

    def __init__(self, *values, **keywords):
        super().__init__(*values, **{"schedule": "random"} | keywords)


PAIR_GAMES = [
    GrammarInPairs if game is GrammarGame else game
    for game in GAMES
    if game is not GrammarEvolution
]

# The machinery of changing teams is shared, so the quick tests try it on one game.
CHANGING_GAMES = [
    pytest.param(game, marks=[pytest.mark.thorough] * (game.name != "naming"))
    for game in PAIR_GAMES
]
