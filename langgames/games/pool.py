"""How much memory inventories get, and how they get more."""

import math
from typing import Any, NamedTuple

import numpy as np

from langgames import memory
from langgames.games.inventories import SHELF, SPAN, Inventories
from langgames.games.vocabulary import Vocabulary, enlarged, word_type
from langgames.games.word_filter import WordFilters
from learning.compiler import kernel
from learning.compiler.intrinsics import BLOCK

_FILTERED_FROM = 48  # words an inventory; below that a search is faster
_CACHE = 700_000  # bytes that stay close to the processor


class Plan(NamedTuple):
    """The first layout of `inventories`, which will hold about `crowd` words each at the peak."""

    inventories: int
    crowd: float
    weighted: bool

    def dimensions(self) -> tuple[int, int, int, int]:
        """An inventory's first room and filter width; the capacity of pool and vocabulary."""
        count, crowd, weighted = self
        slack = min(crowd if weighted else 2 * crowd, 1e8 / count)  # saves moves, but costs memory
        room = int(crowd + slack) + 4
        width = 2 ** (int(crowd / 5).bit_length() - 1) if crowd >= _FILTERED_FROM else 0
        pool = count * (room + int(1.5 * slack) + 12) + 2 * BLOCK
        return room, 0 if weighted else width, pool, count * 3 // 5 + 16

    def footprint(self) -> float:
        _, width, pool, vocabulary = self.dimensions()
        word = (2 if word_type(vocabulary) is np.uint16 else 4) + 8 * self.weighted
        return pool * word + self.inventories * (8 * width + 32) + vocabulary * 36

    def outgrows_cache(self) -> bool:
        return (
            self.crowd >= _FILTERED_FROM
            or self.inventories * (64 + self.crowd * (10 if self.weighted else 2)) > _CACHE
        )

    def empty(self, forget_below: float) -> Inventories:
        count = self.inventories
        room, width, pool, vocabulary = self.dimensions()
        shelves = np.zeros(count, SHELF)
        shelves["start"], shelves["room"] = np.arange(0, count * room, room), room
        return self._around(shelves, pool, width, Vocabulary.empty(vocabulary), forget_below)

    def stocked(
        self,
        forget_below: float,
        sizes: np.ndarray,
        words: np.ndarray,
        weights: np.ndarray,
        serials: np.ndarray,
    ) -> Inventories:
        """Inventories that hold these words, one after another. `serials` is by word."""
        holders = np.bincount(words, minlength=len(serials))
        held = np.flatnonzero(holders)
        room, width, pool, capacity = self.dimensions()
        vocabulary = Vocabulary.empty(max(capacity, 2 * len(held) + 16))
        vocabulary.holders[: len(held)], vocabulary.serials[: len(held)] = (
            holders[held],
            serials[held],
        )
        vocabulary.tally["words"], vocabulary.tally["distinct"] = len(words), len(held)
        shelves = np.zeros(len(sizes), SHELF)
        shelves["size"], shelves["room"] = sizes, np.maximum(room, sizes + 4)
        ends = shelves["room"].cumsum()
        shelves["start"] = ends - shelves["room"]
        pool += ends[-1] - len(sizes) * room
        new = self._around(shelves, pool, width, vocabulary, forget_below)
        filled = places(shelves["start"], sizes)
        new.words[filled] = (np.cumsum(holders > 0) - 1)[words]
        new.weights[filled[: len(weights)]] = weights
        new.filters.cells[:] = ~np.uint64(0)  # each may hold any word, until its next success
        return new

    def _around(
        self,
        shelves: np.ndarray,
        pool: int,
        width: int,
        vocabulary: Vocabulary,
        forget_below: float,
    ) -> Inventories:
        return Inventories(
            shelves,
            np.zeros(pool, vocabulary.lost.dtype),
            np.zeros(pool * self.weighted),
            np.zeros(len(shelves) * self.weighted, SPAN),
            shelves["start"][-1:] + shelves["room"][-1],
            WordFilters.empty(len(shelves), width),
            vocabulary,
            forget_below,
        )


def plan(parameters: Any, meanings: int, weighted: bool) -> Plan:
    """Inventories peak near 0.35 √N words in the minimal game, and higher where weights linger."""
    count = parameters.population * meanings
    met = parameters.network.degree if parameters.network else parameters.population
    crowd = math.sqrt(met) * (1.1 if weighted else 0.35)
    return Plan(count, min(crowd, 2 * (parameters.limit or math.inf) / count), weighted)


def places(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Where in the pool each word of these inventories stands."""
    ends = sizes.cumsum()
    return np.repeat(starts - ends + sizes, sizes) + np.arange(ends[-1])


def with_room(inventories: Inventories) -> Inventories:
    """The same inventories, with room for more words."""
    vocabulary, shelves, capacity = (
        inventories.vocabulary,
        inventories.shelves,
        len(inventories.words),
    )
    if vocabulary.is_full():
        vocabulary = enlarged(vocabulary)
    else:
        _close_gaps(inventories, np.argsort(shelves["start"]), int(shelves["size"].mean()) // 2)
        needed = int(inventories.used[0] * 1.2) + 2 * int(shelves["room"].max()) + 2 * BLOCK
        capacity = capacity if needed <= capacity else needed * 3 // 2
    used, weights = inventories.used[0], inventories.weights
    return inventories._replace(
        vocabulary=vocabulary,
        words=_resized(inventories.words, used, capacity, vocabulary.lost.dtype),
        weights=_resized(weights, used, capacity if len(weights) else 0, weights.dtype),
    )


def _resized(pool: np.ndarray, used: int, capacity: int, dtype: np.dtype) -> np.ndarray:
    if (len(pool), pool.dtype) == (capacity, dtype):
        return pool
    mend = "Lower the population, or use a learner that drops more words."
    memory.require(capacity * dtype.itemsize, "Holding the team's words", mend)
    resized = np.zeros(capacity, dtype)
    resized[:used] = pool[:used]
    return resized


@kernel
def _close_gaps(inventories: Inventories, order: np.ndarray, least_room: int) -> None:
    inventories.used[0] = 0
    for shelf in order:  # from the front, and no room grows, so nothing is overwritten
        wanted = max(least_room, inventories.size(shelf) * 9 // 8 + 4)
        inventories.move(shelf, min(inventories.shelves[shelf]["room"], wanted))
