"""How soon can ten robots ask each other for ten postures?

Steels (The Talking Heads Experiment) reports over 90% success after 1,000 games, and about 100%
after 2,000, for robots that have first stood at a mirror.
"""

import pandas as pd

from langgames import ActionGame, plots

RUNS = 50

team: dict = {"population": 10, "postures": 10, "things": 0, "places": 0}
results = [ActionGame(limit=3000, until="limit", rng=seed, **team).run() for seed in range(RUNS)]
mean = pd.concat(result.curves for result in results).groupby("interactions").mean()
for games, published in ((1000, "over 90%"), (2000, "about 100%")):
    true, perceived = mean.loc[games, ["efficiency", "perceived_efficiency"]]
    print(
        f"After {games:,} games {true:.1%} succeed, and {perceived:.1%} seem to; "
        f"Steels: {published}."
    )

figure, (top, bottom) = plots.panels(2, 1, size=(6, 5), sharex=True)
top.plot(mean["efficiency"], label="true")
top.plot(mean["perceived_efficiency"], label="as the speakers see it")
top.plot([1000, 2000], [0.9, 1], "kx", label="Steels: over 90%, about 100%", clip_on=False)
top.set(ylabel="Success", ylim=(0, 1), title=f"10 robots, 10 postures: mean of {RUNS} runs")
top.legend(frameon=False)
bottom.plot(mean["words"] / team["population"])
bottom.set(xlabel="Games", ylabel="Words a robot", xlim=(0, 3000), ylim=(0, None))
plots.finish(figure, "figures/postures.png")
print("Saved figures/postures.png")
