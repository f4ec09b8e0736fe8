"""Which slots a grammar's sentences can mention, and so which situations they can identify."""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from langgames.games.grammar.notation import Production, by_head
from langgames.games.grammar.rulebook import Rulebook
from langgames.games.grammar.syntax import MOST_DEPTH, MOST_STEPS, MOST_WORDS

_MOST_SETS = 24  # kept for a nonterminal; more are merged, so no grammar is refused wrongly
_MOST_TRIES = 10_000
_LONGEST_BODY = MOST_WORDS + MOST_STEPS  # that could be finished

Sets = frozenset[tuple[int, int]]  # of slots as bits, each with the fewest words that it takes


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
    """For each symbol, the largest sets of slots that a derivation mentions within MOST_WORDS."""
    sets: dict[str, Sets] = {
        slot: frozenset({(1 << bit, 1)}) for bit, slot in enumerate(book.slots)
    }
    sets |= dict.fromkeys(book.heads, frozenset())
    bodies = [
        (one, [s for s in one.body if s in sets])
        for one in usable
        if len(one.body) <= _LONGEST_BODY
    ]
    for _ in range(MOST_DEPTH):
        found = {head: set(sets[head]) for head in book.heads}
        for production, parts in bodies:
            words = frozenset({(0, len(production.body) - len(parts))})
            found[production.head] |= functools.reduce(_joined, map(sets.__getitem__, parts), words)
        wider = sets | {head: _largest(frozenset(own)) for head, own in found.items()}
        if wider == sets:
            break
        sets = wider
    return sets


@functools.lru_cache(maxsize=4096)
def _joined(one: Sets, other: Sets) -> Sets:
    return _largest(frozenset((a | b, m + n) for a, m in one for b, n in other))


@functools.lru_cache(maxsize=4096)
def _largest(sets: Sets) -> Sets:
    kept: list[tuple[int, int]] = []
    for bits, words in sorted(sets, key=lambda entry: (entry[1], -entry[0])):
        if words <= MOST_WORDS and all(bits & ~shorter for shorter, _ in kept):
            kept.append((bits, words))
        if len(kept) > _MOST_SETS:
            return frozenset({(_union(slots for slots, _ in sets), kept[0][1])})
    return frozenset(kept)


def _union(sets: Iterable[int]) -> int:
    return functools.reduce(int.__or__, sets, 0)


def fixed_grammar(
    book: Rulebook, usable: Sequence[Production], suffices: Callable[[int], bool]
) -> list[Production] | None:
    """The first choice of one production a nonterminal whose sentence mentions enough slots.

    It is empty if there is none, and None if the search was given up.
    """
    reach = {
        symbol: _union(slots for slots, _ in sets) for symbol, sets in fullest(book, usable).items()
    }
    short = (one for one in usable if len(one.body) <= _LONGEST_BODY)
    options, tries = by_head(sorted(short, key=lambda one: -(one.chance or 0))), _MOST_TRIES

    def search(pending: list[tuple[str, tuple]], chosen: dict, said: list[str], steps: int) -> dict:
        nonlocal tries
        tries -= 1
        done = next((at for at, (one, _) in enumerate(pending) if one in book.heads), len(pending))
        said, pending = [*said, *(one for one, _ in pending[:done])], pending[done:]
        if len(said) > MOST_WORDS or steps + len(pending) > _LONGEST_BODY:
            return {}
        if not suffices(_union(reach.get(one, 0) for one in {*said, *(one for one, _ in pending)})):
            return {}
        if not pending:
            return chosen
        head, above = pending[0]
        if head in above or len(above) == MOST_DEPTH or steps == MOST_STEPS:
            return {}
        for one in [chosen[head]] if head in chosen else options.get(head, ()):
            inner = [(symbol, (*above, head)) for symbol in one.body]
            if tries > 0 and (
                found := search(inner + pending[1:], chosen | {head: one}, said, steps + 1)
            ):
                return found
        return {}

    found = search([(book.start, ())], {}, [], 0)
    return list(found.values()) if found or tries > 0 else None
