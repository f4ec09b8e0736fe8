"""The action game."""

from collections.abc import Iterator

from langgames import ActionGame
from scenarios.references.verdicts import Row, Tier, at_least

STEELS = "Steels, The Talking Heads Experiment"
POSTURE_GAME = {"population": 10, "postures": 10, "things": 0, "places": 0}


def posture_game(tier: Tier) -> Iterator[Row]:
    """His "about 100%" is taken as 98% or more."""
    for games, expected, least in ((1000, "over 0.9", 0.9), (2000, "about 1", 0.98)):
        sample = tier.runs(ActionGame, 1000, limit=games, until="limit", **POSTURE_GAME)[
            "efficiency"
        ]
        what = f"10 robots, 10 postures, a mirror: efficiency after {games:,} games"
        yield at_least(what, STEELS, expected, least, sample)


CHECKS = (posture_game,)
