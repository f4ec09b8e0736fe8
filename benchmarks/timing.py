"""How every benchmark is timed. Needs a C compiler.

Each case alternates with what it is compared to, on one core, so both meet the same load; the
ratio is the median. Times are CPU seconds of whole `Game(...).run()` calls, after compiling.
"""

import contextlib
import gc
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))  # for the plain simulators

TURNS = 5
SECONDS_A_TURN = 0.4


@contextlib.contextmanager
def baseline():
    """Builds baseline.c, and gives a function from its arguments to its rate."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "baseline"), Path(__file__).with_name("baseline.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)

        def rate(*words):
            return json.loads(subprocess.check_output([program, *map(str, words)]))["per_second"]

        yield rate


def timer(game, **parameters):
    """A function that plays new seeds for a turn, and gives their interactions a second."""
    seeds = itertools.count(1)
    game(**parameters | {"limit": 10**4}, rng=0).run()
    gc.collect()

    def rate(turn):
        interactions, start = 0, time.process_time()
        while time.process_time() - start < SECONDS_A_TURN:
            interactions += game(**parameters, rng=next(seeds)).run().interactions
        return interactions / (time.process_time() - start)

    return rate


def plain_timer(play):
    """The same for a function from a seed to the interactions that it played."""
    seeds = itertools.count(1)

    def rate(turn):
        interactions, start = 0, time.process_time()
        while time.process_time() - start < SECONDS_A_TURN:
            interactions += play(next(seeds))
        return interactions / (time.process_time() - start)

    return rate


def heading(title, against):
    print(f"\n{title:44}{'million/s':>11}{against:>10}{'ratio':>8}{'range':>16}{'goal':>7}")


def compare(name, ours, theirs, goal=None, turns=TURNS):
    rates = [(ours(turn), theirs(turn)) for turn in range(turns)]
    our, their = (statistics.median(column) / 1e6 for column in zip(*rates, strict=True))
    ratios = [one / other for one, other in rates]
    ratio, spread = statistics.median(ratios), f"{min(ratios):.2f}–{max(ratios):.2f}"
    verdict = f"{goal:7.2f} {'met' if ratio >= goal else 'MISSED'}" if goal else ""
    print(f"{name:44}{our:11.1f}{their:10.3g}{ratio:8.2f}{spread:>16}{verdict}", flush=True)
