"""Times the naming game against baseline.c on one core. Needs a C compiler.

Each case alternates with the baseline, so both meet the same load, and reports the median ratio.
Times are CPU seconds of whole `NamingGame(...).run()` calls, after compiling.
`--million` runs a million robots instead, and gives the peak memory.
"""

import gc
import itertools
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from langgames import NamingGame
from learning import LEARNERS, Learner

TURNS = 5
SECONDS_A_TURN = 0.4


class Stubborn(Learner):
    """A user's own learner."""

    rate: float = 0.5

    def update(self, weights, choice, reward):
        if reward > 0:
            weights *= 1 - self.rate
            weights[choice] += self.rate


# Each case: its name, the ratio that it should reach, and its parameters.
CASES = [
    *(
        ("minimal", goal, {"population": size})
        for size, goal in (
            (100, None),
            (1_000, 1),
            (3_000, None),
            (10_000, 1),
            (30_000, None),
            (100_000, 3),
        )
    ),
    *(
        (learner.short_name(), 0.25, {"population": 1_000, "learner": learner()})
        for learner in (*LEARNERS, Stubborn)
        if learner().keeps_weights
    ),
    ("roth-erev", None, {"population": 10_000, "learner": "roth-erev"}),
    ("100 objects", None, {"population": 1_000, "objects": 100}),
    ("10,000 objects", None, {"population": 100, "objects": 10_000}),
    ("all pairs", None, {"population": 10_000, "schedule": "all-pairs"}),
    ("ring", None, {"population": 300, "network": "ring"}),
    *(
        (name, None, {"population": 10_000, "network": name, "limit": 10**7})
        for name in ("lattice", "small-world", "scale-free", "random")
    ),
]


def baseline_rate(program, population, seed):
    runs = max(1, round(SECONDS_A_TURN * 3e7 / (2 * population**1.5)))
    output = subprocess.check_output([program, "naming", str(population), str(runs), str(seed)])
    return json.loads(output)["per_second"]


def our_rate(parameters, seeds):
    interactions, start = 0, time.process_time()
    while time.process_time() - start < SECONDS_A_TURN:
        interactions += NamingGame(**parameters, rng=next(seeds)).run().interactions
    return interactions / (time.process_time() - start)


def compare(program):
    print(f"{'case':20}{'robots':>9}{'million/s':>11}{'C':>7}{'ratio':>7}{'range':>14}{'goal':>7}")
    for name, goal, parameters in CASES:
        population, seeds = parameters["population"], itertools.count(1)
        NamingGame(**parameters | {"limit": 10**6}, rng=0).run()
        gc.collect()
        turns = [
            (our_rate(parameters, seeds), baseline_rate(program, population, seed))
            for seed in range(TURNS)
        ]
        ours, theirs = (statistics.median(rates) / 1e6 for rates in zip(*turns, strict=True))
        ratios = [our / their for our, their in turns]
        ratio, spread = statistics.median(ratios), f"{min(ratios):.2f}–{max(ratios):.2f}"
        verdict = f"{goal:7} {'met' if ratio >= goal else 'MISSED'}" if goal else ""
        print(
            f"{name:20}{population:9,}{ours:11.1f}{theirs:7.1f}{ratio:7.2f}{spread:>14}{verdict}",
            flush=True,
        )


def million():
    start = time.process_time()
    result = NamingGame(10**6, rng=1).run(progress=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"A million robots: {result} {time.process_time() - start:.0f} s, {gigabytes:.2f} GB.")


if __name__ == "__main__":
    if "--million" in sys.argv:
        million()
    else:
        with tempfile.TemporaryDirectory() as folder:
            program, source = Path(folder, "baseline"), Path(__file__).with_name("baseline.c")
            subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
            compare(program)
