"""Short scripts, one question each. Each prints its answer and saves a figure under figures/."""
