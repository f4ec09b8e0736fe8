"""Which slots a grammar's sentences can mention, and so which situations they can identify."""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from langgames.games.grammar.notation import Production
from langgames.games.grammar.rulebook import Rulebook
from langgames.games.grammar.syntax import MOST_DEPTH, MOST_STEPS, MOST_WORDS

_MOST_SETS = 16  # kept for a nonterminal; more are merged, so no grammar is refused wrongly
_MOST_TRIES = 20_000

Sets = frozenset[int]  # of slots, each as bits


class UndecidedError(Exception):
    """The search was given up."""


def identifying(in_play: np.ndarray, in_scene: np.ndarray) -> np.ndarray:
    """By situation and set of slots, from the words of the situations in play and of all."""
    slots = in_scene.shape[1]
    table = np.zeros((len(in_play), 2**slots), np.uint16)  # how many situations fit
    for row, words in zip(table, in_play, strict=True):
        row[:] = np.bincount((in_scene == words) @ (1 << np.arange(slots)), minlength=2**slots)
    for slot in range(slots):
        halves = table.reshape(len(table), -1, 2, 1 << slot)
        halves[:, :, 0] += halves[:, :, 1]
    return table == 1


def fullest(book: Rulebook, usable: Sequence[Production]) -> dict[str, Sets]:
    """For each symbol, the largest sets of slots that one of its derivations can mention."""
    sets: dict[str, Sets] = {slot: frozenset({1 << bit}) for bit, slot in enumerate(book.slots)}
    sets |= dict.fromkeys(book.heads, frozenset())
    for _ in range(MOST_DEPTH):
        found = {head: set(sets[head]) for head in book.heads}
        for production in usable:
            parts = (sets[symbol] for symbol in production.body if symbol in sets)
            found[production.head] |= functools.reduce(_joined, parts, frozenset({0}))
        wider = sets | {head: _largest(frozenset(own)) for head, own in found.items()}
        if wider == sets:
            break
        sets = wider
    return sets


@functools.lru_cache(maxsize=4096)
def _joined(one: Sets, other: Sets) -> Sets:
    return _largest(frozenset(a | b for a in one for b in other))


@functools.lru_cache(maxsize=4096)
def _largest(sets: Sets) -> Sets:
    kept: list[int] = []
    for bits in sorted(sets, reverse=True):
        if all(bits & ~larger for larger in kept):
            kept.append(bits)
        if len(kept) > _MOST_SETS:
            return frozenset({_union(sets)})
    return frozenset(kept)


def _union(sets: Iterable[int]) -> int:
    return functools.reduce(int.__or__, sets, 0)


def fixed_grammar(book: Rulebook, suffices: Callable[[int], bool]) -> list[Production] | None:
    """The first choice of one production a nonterminal whose sentence mentions enough slots."""
    reach = {symbol: _union(sets) for symbol, sets in fullest(book, book.productions).items()}
    tries = iter(range(_MOST_TRIES))

    def search(
        pending: list[tuple[str, tuple]], chosen: dict, said: list[str], steps: int
    ) -> dict | None:
        if next(tries, None) is None:
            raise UndecidedError
        while pending and pending[0][0] not in book.heads and len(said) <= MOST_WORDS:
            said, pending = [*said, pending[0][0]], pending[1:]
        hope = _union(reach.get(symbol, 0) for symbol in (*said, *(one for one, _ in pending)))
        if (
            len(said) > MOST_WORDS
            or steps + len(pending) > MOST_STEPS + MOST_WORDS
            or not suffices(hope)
        ):
            return None
        if not pending:
            return chosen
        head, above = pending[0]
        if head in above or len(above) == MOST_DEPTH or steps == MOST_STEPS:
            return None
        for one in (
            [chosen[head]]
            if head in chosen
            else sorted(book.heads[head], key=lambda one: -(one.chance or 0))
        ):
            inner = [(symbol, (*above, head)) for symbol in one.body]
            if found := search(inner + pending[1:], chosen | {head: one}, said, steps + 1):
                return found
        return None

    found = search([(book.start, ())], {}, [], 0)
    return list(found.values()) if found else None
