"""Inventories of competing words, with no fixed cap, side by side in one pool."""

from typing import NamedTuple

import numpy as np

from langgames.draws import CHOICE_BITS
from langgames.games.vocabulary import Vocabulary
from langgames.games.word_filter import WordFilters
from learning.compiler.intrinsics import BLOCK, first_match, prefetch, view
from learning.compiler.lanes import count_equal, extremes, nth_equal
from learning.minds import Minds
from learning.vectors import highest

FORGOTTEN = 1e-9  # a word is dropped at this weight

SHELF = np.dtype([("start", np.int64), ("size", np.int32), ("room", np.int32)])
SPAN = np.dtype([("least", np.float64), ("best", np.float64)])


class Inventories(NamedTuple):
    """Inventory i is `words[start : start + size]`, by `shelves[i]`, and its weights likewise.

    One that outgrows its room moves to the end of the pool, which `langgames.games.pool` looks
    after. No move changes the order of an inventory's words, so none changes a run.
    """

    shelves: np.ndarray  # a SHELF for each inventory
    words: np.ndarray
    weights: np.ndarray  # empty for a learner that keeps none
    spans: np.ndarray  # likewise; a SPAN for each inventory, within which its weights lie
    used: np.ndarray  # one number: where the free end of the pool begins
    filters: WordFilters
    vocabulary: Vocabulary
    forget_below: float

    # Reading.

    def size(self, shelf: int) -> int:
        return int(self.shelves[shelf]["size"])

    def start(self, shelf: int) -> int:
        return int(self.shelves[shelf]["start"])

    def word(self, shelf: int, place: int) -> int:
        return self.words[self.start(shelf) + place]

    def words_of(self, shelf: int) -> np.ndarray:
        return view(self.words, self.start(shelf), self.size(shelf))

    def weights_of(self, shelf: int) -> np.ndarray:
        return view(self.weights, self.start(shelf), self.size(shelf))

    def choose(self, minds: Minds, kind: int, shelf: int, bits: int) -> int:
        """The place of the word that the learner chooses, given CHOICE_BITS random bits."""
        if not minds.keeps_weights:
            return bits * self.size(shelf) >> CHOICE_BITS
        return minds.choose(kind, self.weights_of(shelf), bits / (1 << CHOICE_BITS))

    def favourite(self, minds: Minds, shelf: int) -> int:
        """The one word of highest weight, or −1 where there is none or a tie."""
        if self.size(shelf) == 1:
            return int(self.word(shelf, 0))
        if self.size(shelf) and minds.keeps_weights:
            weights = self.weights_of(shelf)
            best = highest(weights)
            if count_equal(weights, best) == 1:
                return int(self.word(shelf, nth_equal(weights, best, 0)))
        return -1

    def find(self, shelf: int, word: int) -> int:
        """The place of `word` in an inventory: its size or more, if it is not there."""
        start, size = self.start(shelf), self.size(shelf)
        if self.filters.width and not self.filters.may_hold(shelf, word):
            return size
        place, end = first_match(self.words, start, word), BLOCK
        while end < size and place == end:
            place += first_match(self.words, start + end, word)
            end += BLOCK
        return place

    # Changing.

    def reserve(self, shelf: int) -> bool:
        """Make room for one more word. False if the pool has none."""
        room = self.shelves[shelf]["room"]
        if self.size(shelf) < room:
            return True
        room += max(room >> 1, 8)
        if self.used[0] + room + BLOCK > len(self.words):
            return False
        self.move(shelf, room)
        return True

    def move(self, shelf: int, room: int) -> None:
        """Move an inventory to the free end of the pool."""
        old, new = self.start(shelf), self.used[0]
        for place in range(self.size(shelf)):
            self.words[new + place] = self.words[old + place]
        for place in range(self.size(shelf) if len(self.weights) else 0):
            self.weights[new + place] = self.weights[old + place]
        self.shelves[shelf]["start"], self.shelves[shelf]["room"] = new, room
        self.used[0] = new + room

    def adopt(self, minds: Minds, kind: int, shelf: int, word: int) -> None:
        """Add `word` at the learner's starting weight, in room that is there."""
        place = self.size(shelf)
        self.words[self.start(shelf) + place] = word
        self.shelves[shelf]["size"] = place + 1
        self.vocabulary.gain(word)
        if minds.keeps_weights:
            minds.admit(kind, self.weights_of(shelf))
            self.forget(shelf, place, minds.admits_alone)
        elif self.filters.width:
            self.filters.remember(shelf, word)

    def learn(self, minds: Minds, kind: int, shelf: int, place: int, reward: float) -> None:
        if minds.keeps_weights:
            minds.update(kind, self.weights_of(shelf), place, reward)
            is_lone = self.size(shelf) == 1 and not minds.is_checked
            self.forget(shelf, place, (minds.fails_alone and reward <= 0) or is_lone)
        elif reward > 0 and not (minds.is_eventful and self.size(shelf) == 1):
            self.keep_only(shelf, place)

    def forget(self, shelf: int, changed: int, alone: bool) -> None:
        """Drop the negligible words. If one weight changed `alone`, the span may rule them out."""
        span, start, size = self.spans[shelf], self.start(shelf), self.size(shelf)
        if alone:
            weight = self.weights[start + changed]
            span["least"], span["best"] = min(span["least"], weight), max(span["best"], weight)
            if self.is_kept(span["least"], span["best"]):
                return
        least, best, finite = extremes(self.weights_of(shelf))
        if not finite:
            raise ArithmeticError("a weight became infinite or not a number")
        if not self.is_kept(least, best):
            place, least = start, np.inf
            while place < start + size:
                if self.is_kept(self.weights[place], best):
                    least = min(least, self.weights[place])
                    place += 1
                else:
                    self.vocabulary.lose(self.words, place, 1)
                    size -= 1
                    self.words[place] = self.words[start + size]
                    self.weights[place] = self.weights[start + size]
            self.shelves[shelf]["size"] = size
        span["least"], span["best"] = least, best

    def is_kept(self, weight: float, best: float) -> bool:
        return weight > FORGOTTEN and weight >= self.forget_below * best

    def keep_only(self, shelf: int, place: int) -> None:
        start, size, word = self.start(shelf), self.size(shelf), self.word(shelf, place)
        self.vocabulary.lose_all_but(word, self.words, start, size)
        self.words[start] = word
        self.shelves[shelf]["size"] = 1
        if self.filters.width and size > 1:
            self.filters.clear(shelf)
            self.filters.remember(shelf, word)

    def drop(self, shelf: int, place: int) -> None:
        """Forget one word. The last takes its place."""
        at, last = self.start(shelf) + place, self.start(shelf) + self.size(shelf) - 1
        self.vocabulary.lose(self.words, at, 1)
        self.words[at] = self.words[last]
        if len(self.weights):
            self.weights[at] = self.weights[last]
        self.shelves[shelf]["size"] -= 1

    def clear(self, shelf: int) -> None:
        self.vocabulary.lose(self.words, self.start(shelf), self.size(shelf))
        self.shelves[shelf]["size"] = 0
        self.filters.clear(shelf)

    # Fetching into the processor's cache.

    def fetch_words(self, shelf: int) -> None:
        place, end = self.start(shelf), self.start(shelf) + self.size(shelf)
        while place < end:
            prefetch(self.words, place)
            place += 64 // self.words.itemsize

    def fetch_weights(self, shelf: int) -> None:
        for place in (0, 8, 16, 24):
            prefetch(self.weights, self.start(shelf) + place)

    def fetch_end(self, minds: Minds, shelf: int) -> None:
        end = self.start(shelf) + self.size(shelf)
        prefetch(self.words, end)
        if minds.keeps_weights:
            prefetch(self.weights, end)
            prefetch(self.spans, shelf)
