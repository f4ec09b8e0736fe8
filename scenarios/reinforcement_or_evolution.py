"""Does a team reach a grammar sooner by reinforcement or by evolution?

After Maravall, Mingo and de Lope (2015), and Mingo and Aler (2018). An evolving robot also tries
its whole pool in every round, so those sentences are counted too.
"""

from langgames import GrammarEvolution, GrammarGame, plots, sweep

RUNS, GRAMMARS = 100, ["orders", "adjectives", "recursive"]

figure, row = plots.panels(1, 3, size=(10, 3.6), sharey=True)
for name, game, sentences in (
    ("reinforcement", GrammarGame, 1),
    ("evolution", GrammarEvolution, 1 + GrammarEvolution().pool),
):
    study = sweep(game, {"grammar": GRAMMARS}, replicates=RUNS, rng=1)
    for axes, (grammar, runs) in zip(row, study.runs.groupby("grammar", sort=False), strict=True):
        agreed = runs[runs["converged"]]
        costs = (agreed["consensus_time"] * sentences).sort_values()
        axes.step(costs, [(n + 1) / RUNS for n in range(len(costs))], where="post", label=name)
        axes.set(
            title=grammar,
            xlabel="Sentences generated",
            xscale="log",
            xlim=(100, 10**5),
            ylim=(0, 1.02),
        )
        print(
            f"{name:13} {grammar:10} {len(agreed):3} of {RUNS} agree, at a median of "
            f"{agreed['rounds'].median():3.0f} rounds and {costs.median():6,.0f} sentences"
        )

row[0].set_ylabel("Share of teams that have agreed")
row[0].legend(frameon=False)
plots.finish(figure, "figures/reinforcement_or_evolution.png")
print("Saved figures/reinforcement_or_evolution.png")
