import os
import subprocess
import sys

import numpy as np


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
        env=os.environ | {"MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": "1"} | environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def lexicons(game):
    return [robot.lexicon for robot in game.agents]
