"""How do the time to agree and the memory for it grow with the team?

Baronchelli et al. (2006) give the exponent 1.5 for both, in large teams.
"""

from langgames import NamingGame, sweep

sizes = [100, 300, 1_000, 3_000, 10_000, 30_000]
study = sweep(NamingGame, vary={"population": sizes}, replicates=20, rng=1, workers=2)
time, words = study.scaling(), study.scaling("peak_words")

study.plot(path="figures/population_scaling.png")
print(
    f"From {sizes[0]:,} to {sizes[-1]:,} robots, consensus time grows as N^{time.exponent:.2f} "
    f"(local slope {time.local_slopes[0]:.2f} at first, {time.local_slopes[-1]:.2f} at last) "
    f"and the peak of words as N^{words.exponent:.2f}; published for large teams: 1.5."
)
print("Saved figures/population_scaling.png")
