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
    results = [
        GrammarGame(learner=RewardInaction(0.2), rng=seed, **team).run() for seed in range(RUNS)
    ]
    orders = pd.Series(result.emerged.dialects[0].pattern for result in results)
    shares[name] = orders.value_counts(normalize=True)
    agreed = sum(result.converged for result in results)
    print(
        f"With {name}, {agreed} of {RUNS} teams agree, and {shares[name][HUMAN]:.0%} mostly say {HUMAN}."
    )

figure, (axes,) = plots.panels(size=(7.5, 4))
pd.DataFrame(shares).sort_index(ascending=False).plot.barh(ax=axes, color=plots.COLOURS)
axes.set(
    xlabel=f"Share of {RUNS} teams whose largest dialect it is", title=f"The teacher says {HUMAN}"
)
plots.finish(figure, "figures/teacher.png")
print("Saved figures/teacher.png")
