"""Can robots learn their own bodies from the games alone, with no mirror?

After Steels and Spranger (2012). Such a robot has only the speakers' nods to go by.
"""

import pandas as pd

from langgames import ActionGame, plots

RUNS, GAMES = 20, 50_000

figure, (top, bottom) = plots.panels(2, 1, size=(6, 5), sharex=True)
for name, mirror in (("with a mirror", True), ("without", False)):
    games = (
        ActionGame(mirror=mirror, limit=GAMES, until="limit", rng=seed) for seed in range(RUNS)
    )
    results = [game.run(every=20) for game in games]
    mean = pd.concat(result.curves for result in results).groupby("interactions").mean()
    top.plot(mean["efficiency"], label=name, clip_on=False)
    bottom.plot(mean["body_knowledge"], clip_on=False)
    times = pd.Series([result.consensus_time for result in results if result.converged])
    print(
        f"{name.capitalize()}, {len(times)} of {RUNS} teams agree within {GAMES:,} games, "
        f"at a median of {times.median():,.0f}."
    )

top.set(ylabel="Success", ylim=(0, 1), title=f"10 robots, 7 movements: mean of {RUNS} runs")
top.legend(frameon=False)
bottom.set(xlabel="Games", ylabel="Body knowledge", xlim=(0, GAMES), ylim=(0, 1))
plots.finish(figure, "figures/mirror.png")
print("Saved figures/mirror.png")
