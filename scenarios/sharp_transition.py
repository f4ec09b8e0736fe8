"""Does a team agree gradually, or all at once? After Baronchelli et al. (2006)."""

import numpy as np

from langgames import NamingGame, plots

RUNS = 10

figure, (axes,) = plots.panels()
shares = []
for colour, population in zip(plots.COLOURS, (100, 1_000, 10_000), strict=False):
    rises = []
    for seed in range(RUNS):
        curves = NamingGame(population, rng=seed).run().curves.dropna(subset="efficiency")
        efficiency = curves["efficiency"]
        time = curves["interactions"] / curves["interactions"].iloc[-1]
        rises.append(time[efficiency >= 0.8].min() - time[efficiency >= 0.2].min())
        label = f"{population:,} robots" if seed == 0 else None
        axes.plot(time, efficiency, color=colour, linewidth=1, alpha=0.7, label=label)
    shares.append(f"{np.mean(rises):.0%} with {population:,} robots")

axes.set(xlabel="Time / consensus time", ylabel="Efficiency", xlim=(0, 1), ylim=(0, 1.02))
axes.set_title(f"The larger the team, the sharper the transition ({RUNS} runs each)")
axes.legend(frameon=False)
plots.finish(figure, "figures/sharp_transition.png")
print(f"Of a run's time, the rise from 20% to 80% success takes {', '.join(shares)}.")
print("Saved figures/sharp_transition.png")
