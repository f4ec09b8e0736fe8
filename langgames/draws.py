"""Random numbers with no state: each is a hash of a key and a counter.

The counter is the interaction's number and each purpose has its own key. So draws can be made
ahead of time, and no stride, measure or unused option can change a run.
"""

import math
from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """What a draw is for: an index into a game's keys. Append only, or seeds change their runs."""

    FIRST_ROBOT = 0
    SECOND_ROBOT = 1
    TOPIC = 2
    ORDER = 3
    SPEAKER_CHOICE = 4
    LEARNING = 5
    SPELLING = 6


def random_bits(key: np.uint64, counter: int) -> np.uint64:
    """Output number `counter` of SplitMix64 seeded with `key` (Steele, Lea and Flood 2014)."""
    z = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def uniform(key: np.uint64, counter: int) -> float:
    """Uniform in [0, 1)."""
    return float(np.int64(random_bits(key, counter) >> np.uint64(11))) * 2.0**-53


def below(key: np.uint64, counter: int, bound: int) -> int:
    """Uniform among 0, 1, ..., bound − 1."""
    return int(uniform(key, counter) * bound)


def shuffled(key: np.uint64, index: int, size: int) -> int:
    """Entry `index` of a random permutation of range(size) that is never held in memory.

    A Feistel network permutes a square that covers the range, and is applied again while the
    result falls outside (Black and Rogaway 2002). Small squares need more rounds to mix.
    """
    side = max(4, int(math.sqrt(size)) + 1)
    while True:
        left, right = index // side, index % side
        for turn in range(4 + 48 // side):
            left += below(key, turn * side + right, side)
            left, right = right, left - side if left >= side else left
        index = left * side + right
        if index < size:
            return index
