"""Which learners bring a team to one grammar, and how fast?"""

from langgames import GrammarGame, plots, sweep
from learning import LEARNERS

RUNS, LIMIT = 50, 400_000

vary = {"grammar": ["orders", "adjectives"], "learner": [kind.short_name() for kind in LEARNERS]}
study = sweep(GrammarGame, vary, replicates=RUNS, rng=1, limit=LIMIT)
print(study)

figure, row = plots.panels(1, 2, size=(9, 4), sharey=True)
for axes, (grammar, runs) in zip(row, study.runs.groupby("grammar", sort=False), strict=True):
    for learner, own in runs.groupby("learner", sort=False):
        times = own["consensus_time"].dropna().sort_values().tolist()
        shares = [agreed / RUNS for agreed in range(len(times) + 1)]
        axes.step([1, *times, LIMIT], [*shares, shares[-1]], where="post", label=learner)
    axes.set(title=f"Grammar: {grammar}", xlabel="Interactions", xscale="log", xlim=(10, LIMIT))
row[0].set_ylabel(f"Share of {RUNS} teams of 10 that have agreed")
row[1].legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
plots.finish(figure, "figures/grammar_learners.png")
print("Saved figures/grammar_learners.png")
