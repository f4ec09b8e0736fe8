"""The words that a team has invented and still holds."""

from typing import NamedTuple

import numpy as np

TALLY = np.dtype(
    [(name, np.int64) for name in ("words", "distinct", "peak", "invented", "cursor")]
)


class Vocabulary(NamedTuple):
    """A word is an index here. One that nobody holds any more is reused for a new word."""

    holders: np.ndarray  # how many inventories hold each word
    serials: np.ndarray  # each word's place in the order of invention, which gives its spelling
    tally: np.ndarray  # one TALLY

    @classmethod
    def empty(cls, capacity: int) -> "Vocabulary":
        return cls(np.zeros(capacity, np.int32), np.zeros(capacity, np.int64), np.zeros(1, TALLY))

    def is_full(self) -> bool:
        return 4 * self.tally[0]["distinct"] >= 3 * len(self.holders)

    def invent(self) -> int:
        tally = self.tally[0]
        word = tally["cursor"]
        while self.holders[word]:
            word = (word + 1) % len(self.holders)
        self.serials[word] = tally["invented"]
        tally["invented"] += 1
        tally["distinct"] += 1
        tally["cursor"] = word
        return word

    def gain(self, word: int) -> None:
        self.holders[word] += 1
        self.tally[0]["words"] += 1

    def lose(self, word: int) -> None:
        self.holders[word] -= 1
        self.tally[0]["words"] -= 1
        self.tally[0]["distinct"] -= self.holders[word] == 0


def enlarged(vocabulary: Vocabulary) -> Vocabulary:
    more = 0, len(vocabulary.holders)
    return Vocabulary(np.pad(vocabulary.holders, more), np.pad(vocabulary.serials, more), vocabulary.tally)
