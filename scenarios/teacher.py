"""Can one human bring a team of robots to a human word order?

After Maravall, Mingo and de Lope (2015). A passive teacher is a committed member, from whom robots
learn only when they happen to match it.
"""

import pandas as pd

from langgames import GrammarGame, plots
from learning import RewardInaction

RUNS, HUMAN = 200, "FIGURE RELATION GROUND"
TEAMS: dict[str, dict] = {
    "no teacher": {},
    "passive teacher": {"committed": 0.1, "convention": HUMAN},
    "teacher": {"teacher": HUMAN},
}

shares = {}
for name, team in TEAMS.items():
    games = [
        GrammarGame(learner=RewardInaction(rate=0.2), rng=seed, **team) for seed in range(RUNS)
    ]
    agreed = sum(game.run().converged for game in games)
    orders = pd.Series(game.emerged.dialects[0].pattern for game in games)
    shares[name] = orders.value_counts(normalize=True)
    print(
        f"With {name}, {agreed} of {RUNS} teams agree, "
        f"and {shares[name][HUMAN]:.0%} mostly say {HUMAN}."
    )

figure, (axes,) = plots.panels(size=(7.5, 4))
pd.DataFrame(shares).sort_index(ascending=False).plot.barh(ax=axes, color=plots.COLOURS)
axes.set(
    xlabel=f"Share of {RUNS} teams whose largest dialect it is", title=f"The teacher says {HUMAN}"
)
plots.finish(figure, "figures/teacher.png")
print("Saved figures/teacher.png")
