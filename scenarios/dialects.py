"""Does faster learning risk dialects?

L_RI learns nothing from failure, so parts of a team can freeze on different word orders.
"""

from langgames import GrammarGame, plots, sweep

RUNS, RATES = 300, [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7]

vary: dict = {"comparison": ["team", "pairs"], "learner.rate": RATES}
study = sweep(GrammarGame, vary, replicates=RUNS, rng=1, limit=200_000)
summary = study.summary()
summary["time"] = study.runs.groupby([*vary], sort=False)["consensus_time"].median().to_numpy()
summary["risk"] = summary["dialects"] / RUNS
print(
    summary[[*vary, "converged", "stalled", "cut_off", "risk", "time"]]
    .round(3)
    .to_string(index=False)
)

figure, (left, right) = plots.panels(1, 2, size=(9, 4))
for comparison, rows in summary.groupby("comparison", sort=False):
    margin = 1.96 * (rows["risk"] * (1 - rows["risk"]) / RUNS) ** 0.5
    left.errorbar(RATES, rows["risk"], margin, fmt="o-", capsize=2, label=comparison)
    right.plot(RATES, rows["time"], "o-")
left.set(xlabel="Rate of L_RI", ylabel="Share of runs that end in dialects", ylim=(0, 1))
right.set(xlabel="Rate of L_RI", ylabel="Median interactions, where they agree", yscale="log")
left.legend(frameon=False, title="Comparison")
figure.suptitle(f"Speed against the risk of dialects: 10 robots, {RUNS} runs a point")
plots.finish(figure, "figures/dialects.png")
print("Saved figures/dialects.png")
