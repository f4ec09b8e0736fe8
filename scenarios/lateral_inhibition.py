"""What does lateral inhibition do to synonyms? After Loetzsch (2015), chapter 4."""

import pandas as pd

from langgames import NamingGame, plots
from learning import LateralInhibition

ROBOTS, OBJECTS, GAMES, RUNS = 10, 10, 2_500, 100
LEARNERS = {
    "no scores": LateralInhibition(reward=0, inhibition=0, penalty=0),
    "scores without inhibition": LateralInhibition(inhibition=0),
    "scores with inhibition": LateralInhibition(),
}

figure, (words, success) = plots.panels(1, 2, size=(9, 3.8))
endings = []
for label, learner in LEARNERS.items():
    games = (
        NamingGame(ROBOTS, learner, objects=OBJECTS, limit=GAMES, until="limit", rng=seed)
        for seed in range(RUNS)
    )
    mean = pd.concat(game.run().curves for game in games).groupby("interactions").mean()
    words.plot(mean["synonymy"], label=label)
    success.plot(mean["efficiency"])
    endings.append(f"{mean['synonymy'].iloc[-1]:.1f} with {label}")

words.set(xlabel="Interactions", ylabel="Words a robot holds for an object", ylim=(0, None))
success.set(xlabel="Interactions", ylabel="Efficiency", ylim=(0, 1.02))
figure.legend(frameon=False, loc="outside lower center", ncols=3)
figure.suptitle(f"{ROBOTS} robots name {OBJECTS} objects (means of {RUNS} runs)")
plots.finish(figure, "figures/lateral_inhibition.png")
print(f"Words for each object after {GAMES:,} games: {', '.join(endings)}.")
print("Saved figures/lateral_inhibition.png")
