"""A Bloom filter for each inventory, which spares a large team most searches."""

from typing import NamedTuple

import numpy as np

from learning.compiler.intrinsics import view


class WordFilters(NamedTuple):
    cells: np.ndarray  # `width` sets of 64 bits for each inventory
    width: int  # a power of two; 0 for no filters

    def cell(self, shelf: int, word: int) -> int:
        return shelf * self.width + (int(word) & (self.width - 1))

    def may_hold(self, shelf: int, word: int) -> bool:
        return self.cells[self.cell(shelf, word)] & _bits(word) == _bits(word)

    def remember(self, shelf: int, word: int) -> None:
        self.cells[self.cell(shelf, word)] |= _bits(word)

    def clear(self, shelf: int) -> None:
        view(self.cells, shelf * self.width, self.width)[:] = 0


def _bits(word: int) -> np.uint64:
    hashed, one = np.uint64(word) * np.uint64(0x9E3779B97F4A7C15), np.uint64(1)
    return one << (hashed >> np.uint64(58)) | one << (hashed >> np.uint64(52) & np.uint64(63))
