"""How does the time to agree on verbs and nouns grow with the team?"""

from langgames import ActionGame, sweep

vary: dict = {"population": [5, 10, 30, 100, 300], "utterance": ["verb-noun", "whole"]}
study = sweep(ActionGame, vary, replicates=20, rng=1, workers=2)

print(study)
study.plot(path="figures/action_scaling.png")
print("Saved figures/action_scaling.png")
