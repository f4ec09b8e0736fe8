"""Prints the table of learner × game: how often the defaults converge, and how fast."""

from langgames import ActionGame, GrammarGame, NamingGame, SignalingGame, sweep
from learning import LEARNERS

RUNS = 100
GAMES = {
    "Naming, 10": (NamingGame, {"population": 10}),
    "Naming, 100": (NamingGame, {"population": 100}),
    "Pair, 2 states": (SignalingGame, {}),
    "Pair, 8 states": (SignalingGame, {"states": 8}),
    "Team of 10, 3 states": (SignalingGame, {"population": 10, "states": 3}),
    "The same, shared matrix": (
        SignalingGame,
        {"population": 10, "states": 3, "matrix": "shared"},
    ),
    "Grammar, 10": (GrammarGame, {}),
    "The same, in pairs": (GrammarGame, {"comparison": "pairs"}),
    "Action, 10": (ActionGame, {}),
}


def cell(game, learner, settings):
    runs = sweep(game, replicates=RUNS, rng=1, workers=2, learner=learner(), **settings).runs
    if not runs["converged"].any():
        return "0%" + ", stalls" * all(runs["outcome"] == "stalled")
    return f"{runs['converged'].mean():.0%}, {runs['consensus_time'].median():,.0f}"


if __name__ == "__main__":
    print(f"| Learner | {' | '.join(GAMES)} |\n|---|{'--:|' * len(GAMES)}")
    for learner in LEARNERS:
        cells = (cell(game, learner, settings) for game, settings in GAMES.values())
        print(f"| `{learner.__name__}` | {' | '.join(cells)} |", flush=True)
