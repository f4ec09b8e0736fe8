"""Inventories of competing words, with no fixed cap, side by side in one pool."""

from typing import NamedTuple

import numpy as np

from langgames import memory
from langgames.games.vocabulary import Vocabulary, enlarged
from learning import Learner
from learning.compiler import kernel
from learning.compiler.intrinsics import SEARCH_WIDTH, first_match, prefetch, view
from learning.vectors import highest, lowest

FORGOTTEN = 1e-9  # a word is dropped at this weight

SHELF = np.dtype([("start", np.int64), ("size", np.int32), ("room", np.int32)])

_LEAST_ROOM = 4
_FILTERED_FROM = 48  # words an inventory


class Inventories(NamedTuple):
    """Inventory i is `words[start : start + size]`, by `shelves[i]`, and its weights likewise.

    One that outgrows its room moves to the end of the pool. When that is full, `with_room`
    closes the gaps. Neither changes the order of an inventory's words, so neither changes a run.
    """

    shelves: np.ndarray  # a SHELF for each inventory
    words: np.ndarray
    weights: np.ndarray  # empty for a learner that keeps none
    used: np.ndarray  # one number: where the free end of the pool begins
    filters: np.ndarray  # `filter_size` numbers an inventory: a Bloom filter of its words
    filter_size: int  # a power of two; 0 where a search is quick anyway
    forget_below: float
    vocabulary: Vocabulary

    @classmethod
    def empty(cls, count: int, crowd: float, weighted: bool, forget_below: float) -> "Inventories":
        """`count` inventories that are expected to hold up to `crowd` words each, on average."""
        room, capacity, filter_size = _dimensions(crowd, weighted)
        shelves = np.zeros(count, SHELF)
        shelves["start"], shelves["room"] = np.arange(0, count * room, room), room
        pool = count * capacity + SEARCH_WIDTH
        return cls(
            shelves,
            np.zeros(pool, np.int32),
            np.zeros(pool if weighted else 0),
            np.array([count * room]),
            np.zeros(count * filter_size, np.uint64),
            filter_size,
            forget_below,
            Vocabulary.empty(count * 3 // 4 + 16),
        )

    def size(self, shelf: int) -> int:
        return self.shelves[shelf]["size"]

    def word(self, shelf: int, place: int) -> int:
        return self.words[self.shelves[shelf]["start"] + place]

    def words_of(self, shelf: int) -> np.ndarray:
        return view(self.words, self.shelves[shelf]["start"], self.size(shelf))

    def weights_of(self, shelf: int) -> np.ndarray:
        return view(self.weights, self.shelves[shelf]["start"], self.size(shelf))

    def choose(self, learner: Learner, shelf: int, draw: float) -> int:
        if learner.keeps_weights:
            place = learner.selection.choose(self.weights_of(shelf), draw)
            if not 0 <= place < self.size(shelf):
                raise IndexError("its selection chose an option that is not there")
            return place
        return int(draw * self.size(shelf))

    def find(self, shelf: int, word: int) -> int:
        """The place of `word` in an inventory, or −1."""
        if self.filter_size and not self.may_hold(shelf, word):
            return -1
        start, size = self.shelves[shelf]["start"], self.size(shelf)
        passed = 0
        while True:
            match = first_match(self.words, start + passed, word)
            if (match < SEARCH_WIDTH) | (passed + SEARCH_WIDTH >= size):
                return passed + match if passed + match < size else -1
            passed += SEARCH_WIDTH

    def add(self, learner: Learner, shelf: int, word: int) -> bool:
        """Adopt `word` at the learner's starting weight. False if the pool has no room."""
        entry = self.shelves[shelf]
        if entry["size"] == entry["room"]:
            room = entry["room"] + max(entry["room"] // 2, 2 * _LEAST_ROOM)
            if self.used[0] + room + SEARCH_WIDTH > len(self.words):
                return False
            self.move(shelf, room)
        self.words[entry["start"] + entry["size"]] = word
        entry["size"] += 1
        self.vocabulary.gain(word)
        if self.filter_size:
            self.remember(shelf, word)
        if learner.keeps_weights:
            learner.admit(self.weights_of(shelf))
        return True

    def learn(self, learner: Learner, shelf: int, place: int, reward: float) -> None:
        """Update a word's weight, and forget the words that have become negligible."""
        if learner.keeps_weights:
            learner.update(self.weights_of(shelf), place, reward)
            self.forget(shelf)
        elif reward > 0:
            self.keep_only(shelf, place)

    def forget(self, shelf: int) -> None:
        words, weights = self.words_of(shelf), self.weights_of(shelf)
        least, best = lowest(weights), highest(weights)
        if not best < np.inf:
            raise ArithmeticError("a weight became infinite or not a number")
        cutoff = self.forget_below * best
        if least > FORGOTTEN and least >= cutoff:
            return
        kept = 0
        for place in range(len(words)):
            if weights[place] > FORGOTTEN and weights[place] >= cutoff:
                words[kept], weights[kept] = words[place], weights[place]
                kept += 1
            else:
                self.vocabulary.lose(words[place])
        self.shelves[shelf]["size"] = kept

    def keep_only(self, shelf: int, place: int) -> None:
        words = self.words_of(shelf)
        word = words[place]
        words[place] = words[0]
        words[0] = word
        for rival in range(1, len(words)):
            self.vocabulary.lose(words[rival])
        self.shelves[shelf]["size"] = 1
        if self.filter_size and len(words) > 1:
            view(self.filters, shelf * self.filter_size, self.filter_size)[:] = 0
            self.remember(shelf, word)

    def move(self, shelf: int, room: int) -> None:
        """Move an inventory to the free end of the pool."""
        entry, start = self.shelves[shelf], self.used[0]
        _copy(self.words, entry["start"], start, entry["size"])
        if len(self.weights):
            _copy(self.weights, entry["start"], start, entry["size"])
        entry["start"], entry["room"] = start, room
        self.used[0] = start + room

    # A large team waits on memory. The filter spares most searches, and the rest is fetched early.

    def filter_bits(self, shelf: int, word: int) -> tuple[int, np.uint64]:
        hashed = np.uint64(word) * np.uint64(0x9E3779B97F4A7C15)
        cell = int(hashed >> np.uint64(32)) & (self.filter_size - 1)
        one, low = np.uint64(1), np.uint64(63)
        bits = one << (hashed >> np.uint64(58)) | one << (hashed >> np.uint64(52) & low)
        return shelf * self.filter_size + cell, bits

    def remember(self, shelf: int, word: int) -> None:
        cell, bits = self.filter_bits(shelf, word)
        self.filters[cell] |= bits

    def may_hold(self, shelf: int, word: int) -> bool:
        cell, bits = self.filter_bits(shelf, word)
        return self.filters[cell] & bits == bits

    def fetch(self, shelf: int) -> None:
        start, size = self.shelves[shelf]["start"], self.size(shelf)
        for place in range(0, min(size, 256) + 16, 16):
            prefetch(self.words, start + place)


def _copy(pool: np.ndarray, source: int, target: int, size: int) -> None:
    old, new = view(pool, source, size), view(pool, target, size)
    for place in range(size):
        new[place] = old[place]


def _dimensions(crowd: float, weighted: bool) -> tuple[int, int, int]:
    """An inventory's first room, its share of the pool, and the size of its filter."""
    room = _LEAST_ROOM if crowd < _LEAST_ROOM else 8 * int(min(2.5 * crowd, crowd + 64) / 8 + 1)
    filtered = crowd >= _FILTERED_FROM and not weighted
    return room, room + int(0.6 * crowd) + 16, 2 ** int(np.log2(crowd / 5)) if filtered else 0


def footprint(count: int, crowd: float, weighted: bool) -> float:
    """The bytes that `Inventories.empty` asks for."""
    _, capacity, filter_size = _dimensions(crowd, weighted)
    return count * (capacity * (12 if weighted else 4) + 8 * filter_size + 48)


@kernel
def _close_gaps(inventories: Inventories, order: np.ndarray, usual: int) -> None:
    inventories.used[0] = 0
    for shelf in order:  # from the front, and no room grows, so nothing is overwritten
        entry = inventories.shelves[shelf]
        inventories.move(shelf, min(entry["room"], max(usual, entry["size"] * 5 // 4 + _LEAST_ROOM)))


def with_room(inventories: Inventories) -> Inventories:
    """The same inventories, with room for more words."""
    vocabulary, shelves = inventories.vocabulary, inventories.shelves
    if vocabulary.is_full():
        return inventories._replace(vocabulary=enlarged(vocabulary))
    _close_gaps(inventories, np.argsort(shelves["start"]), int(shelves["size"].mean()))
    used = int(inventories.used[0])
    needed = used * 5 // 4 + 2 * int(shelves["room"].max()) + 2 * SEARCH_WIDTH
    if needed <= len(inventories.words):
        return inventories
    capacity = needed * 3 // 2
    size = capacity * (12 if len(inventories.weights) else 4)
    memory.require(size, "Holding the team's words", "Lower the population, or inhibit more.")

    def grown(pool: np.ndarray) -> np.ndarray:
        larger = np.zeros(capacity if len(pool) else 0, pool.dtype)
        larger[:used] = pool[:used]
        return larger

    return inventories._replace(words=grown(inventories.words), weights=grown(inventories.weights))
