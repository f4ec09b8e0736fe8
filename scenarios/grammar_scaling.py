"""How does the time to agree on a grammar grow with the team?

An interaction is a sentence where the team compares all at once, and a dialogue in pairs.
"""

from langgames import GrammarGame, sweep

vary: dict = {"population": [5, 10, 20, 50, 100, 200], "comparison": ["team", "pairs"]}
study = sweep(GrammarGame, vary, replicates=30, rng=1, limit=2 * 10**6, workers=2)

print(study)
study.plot(path="figures/grammar_scaling.png")
print("Saved figures/grammar_scaling.png")
