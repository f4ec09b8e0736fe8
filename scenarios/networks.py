"""How does the network change the time to agree?

Published exponents: 3 on a ring, 2 on a square lattice, and 1.4 ± 0.1 on complex networks
(Dall'Asta et al. 2006).
"""

from langgames import NamingGame, sweep

networks = ["ring", "lattice", "small-world", "scale-free", "well-mixed"]
vary: dict[str, list] = {"population": [49, 100, 196, 400], "network": networks}
study = sweep(NamingGame, vary, replicates=20, rng=1, workers=2)
fits = study.scaling().fits.values()

study.plot(path="figures/networks.png")
growth = (f"N^{fit.exponent:.1f} ({n})" for n, fit in zip(networks, fits, strict=True))
print(f"From 49 to 400 robots, consensus time grows as {', '.join(growth)}.")
print("Saved figures/networks.png")
