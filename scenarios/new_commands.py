"""Can a team carry out commands that it has never practised?

A team with verbs and nouns is set against one with a word for each whole command.
"""

import pandas as pd

from langgames import ActionGame, plots

RUNS, GAMES = 30, 2500

figure, (axes,) = plots.panels()
for colour, utterance in zip(plots.COLOURS, ("verb-noun", "whole"), strict=False):
    games = (
        ActionGame(utterance=utterance, limit=GAMES, until="limit", rng=seed)
        for seed in range(RUNS)
    )
    results = [game.run(every=5) for game in games]
    mean = pd.concat(result.curves for result in results).groupby("interactions").mean()
    axes.plot(mean["expected_efficiency"], color=colour, label=f"{utterance}: practised")
    axes.plot(
        mean["held_out_efficiency"],
        "--",
        color=colour,
        label=f"{utterance}: never practised",
        clip_on=False,
    )
    practised, new = mean.loc[GAMES, ["expected_efficiency", "held_out_efficiency"]]
    print(
        f"{utterance}: after {GAMES:,} games {practised:.1%} of practised commands succeed, "
        f"and {new:.1%} of the others."
    )
print(f"Never practised: {', '.join(ActionGame().emerged.held_out)}.")

axes.set(xlabel="Games", ylabel="Chance of success", xlim=(0, GAMES), ylim=(0, 1))
axes.set_title(f"10 robots: mean of {RUNS} runs")
axes.legend(frameon=False)
plots.finish(figure, "figures/new_commands.png")
print("Saved figures/new_commands.png")
