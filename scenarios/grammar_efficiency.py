"""How does a team's communicative efficiency rise, round by round, as it agrees on a word order?

After Maravall, Mingo and de Lope (2015).
"""

import numpy as np

from langgames import GrammarGame, plots

RUNS, ROUNDS = 40, 200

figure, (axes,) = plots.panels()
for robots in (2, 5, 10, 50, 200):
    games = (
        GrammarGame(robots, limit=ROUNDS * robots * 4, until="limit", rng=seed)
        for seed in range(RUNS)
    )
    curves = np.array([game.run(every=1).curves["efficiency"][1:] for game in games])
    rounds, mean = np.arange(1, ROUNDS + 1), curves.mean(axis=0)
    axes.plot(rounds, mean, label=f"{robots} robots")
    axes.fill_between(rounds, *np.percentile(curves, [25, 75], axis=0), alpha=0.15, lw=0)
    print(
        f"{robots:3} robots: efficiency {mean[0]:.3f} in round 1, "
        f"and 0.9 from round {rounds[mean > 0.9][0]}"
    )

axes.set(xlabel="Round", ylabel="Communicative efficiency", xlim=(0, ROUNDS), ylim=(0, 1.01))
axes.set_title(f"Six word orders, L_RI: mean and quartiles of {RUNS} runs")
axes.legend(frameon=False)
plots.finish(figure, "figures/grammar_efficiency.png")
print("Saved figures/grammar_efficiency.png")
