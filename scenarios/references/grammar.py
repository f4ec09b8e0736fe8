"""The grammar game."""

from collections.abc import Iterator
from typing import Any

from langgames import GrammarGame
from learning import RewardInaction
from scenarios.references.verdicts import SIMULATED, Row, Tier, mean, share

THEIR_RUNS = 1000
PAIRS = {"comparison": "pairs", "situations": 1}


def _in_round(tier: Tier, runs: int, rounds: int, **parameters: Any) -> Any:
    limit = rounds * GrammarGame(**parameters).round_length
    return tier.runs(GrammarGame, runs, limit=limit, until="limit", **parameters)


def efficiency_by_round(tier: Tier) -> Iterator[Row]:
    for name, parameters, known in (
        ("Grammar", {}, {1: 0.167, 50: 0.236, 75: 0.548, 100: 0.876}),
        ("Grammar in pairs, 1 situation", PAIRS, {1: 0.168, 20: 0.254, 30: 0.551}),
    ):
        for rounds, expected in known.items():
            sample = _in_round(tier, 2000, rounds, **parameters)["efficiency"]
            yield mean(
                f"{name}: efficiency in round {rounds}", SIMULATED, expected, sample, THEIR_RUNS
            )


def perfect_rounds(tier: Tier) -> Iterator[Row]:
    for name, parameters, known in (
        ("Grammar", {}, {(10, 0.05): 1.0, (50, 0.05): 1.0, (10, 0.2): 0.99, (10, 0.5): 0.82}),
        (
            "Grammar in pairs, 1 situation",
            PAIRS,
            {(10, 0.05): 0.999, (10, 0.2): 0.82, (10, 0.5): 0.41},
        ),
        (
            "Grammar in pairs",
            {"comparison": "pairs"},
            {(10, 0.05): 0.998, (20, 0.05): 0.985, (50, 0.05): 0.95},
        ),
    ):
        for (robots, rate), expected in known.items():
            runs = 1000 if robots == 10 or not parameters else 8000 // robots
            table = _in_round(
                tier, runs, 600, population=robots, learner=RewardInaction(rate=rate), **parameters
            )
            what = f"{name}, {robots} robots, rate {rate}: round 600 is perfect"
            yield share(what, SIMULATED, expected, table["efficiency"] == 1, THEIR_RUNS)


def other_learners(tier: Tier) -> Iterator[Row]:
    for learner in ("roth-erev", "q-learning", "lateral-inhibition"):
        for robots in (10, 50):
            table = _in_round(tier, 300, 1500, population=robots, learner=learner)
            what = f"Grammar, {learner}, {robots} robots: all prefer one order by round 1,500"
            row = share(what, SIMULATED, 0.98, table["agreement"] == 1, 60)
            yield row._replace(expected="0.98 or more")


CHECKS = (efficiency_by_round, perfect_rounds, other_learners)
