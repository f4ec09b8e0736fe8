"""The commands that a world allows, the meanings that words have, and what both are called."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from langgames.games.action.world import NONE, PICK
from learning import ParameterError

POSTURES = (
    *("raise the left arm", "raise the right arm", "raise both arms", "spread the arms"),
    *("fold the arms", "sit down", "kneel", "bow", "stand on one leg", "lie down"),
)
VERBS = ("go to", "point at", "pick up")
PLACES = ("door", "window", "table", "charger", "shelf", "lamp", "mat", "stairs")
THINGS = ("ball", "box", "cup", "key", "book", "brick", "hat", "spoon")


class Commands(NamedTuple):
    """The postures come first, then for each target its verbs.

    An utterance has a first word and perhaps a second. The meanings of first words are numbered
    before those of second words.
    """

    postures: int
    places: int
    movements: np.ndarray  # by command
    targets: np.ndarray
    is_held_out: np.ndarray
    practised: np.ndarray  # the commands that are not
    parts: np.ndarray  # by command and word: its meaning, or NONE
    second_from: int
    moves: np.ndarray  # by meaning: the movement that it asks for, or NONE
    aims: np.ndarray  # likewise the target
    is_needed: np.ndarray  # by meaning: whether it is practised
    needed: int  # how many are

    def number(self, movement: int, target: int) -> int:
        if target == NONE:
            return movement
        return movement + 2 * target + max(target - self.places, 0)

    def meanings(self, word: int) -> tuple[int, int]:
        """From where to where those of a first or second word stand."""
        return (self.second_from, len(self.moves)) if word else (0, self.second_from)


class Repertoire:
    def __init__(
        self,
        postures: int,
        places: int,
        things: int,
        is_whole: bool,
        held_out: frozenset[tuple[int, int]],
    ) -> None:
        verbs = VERBS[: 3 if things else 2 if places else 0]
        self.movements = (*_named(POSTURES, postures, "take posture"), *verbs)
        self.targets = (*_named(PLACES, places, "place"), *_named(THINGS, things, "thing"))
        pairs = [(posture, NONE) for posture in range(postures)]
        pairs += [(postures + verb, target) for verb, target in _combinations(places, things)]
        self.commands = tuple(
            self.movements[m] + f" the {self.targets[t]}" if t != NONE else self.movements[m]
            for m, t in pairs
        )
        first = pairs if is_whole else [(movement, NONE) for movement in range(len(self.movements))]
        meanings = first + [
            (NONE, target) for target in range(0 if is_whole else len(self.targets))
        ]
        self.meanings = self.commands if is_whole else (*self.movements, *self.targets)
        parts = np.array(
            [
                (number, NONE) if is_whole else (m, NONE if t == NONE else len(first) + t)
                for number, (m, t) in enumerate(pairs)
            ]
        )
        is_held_out = np.array(
            [(movement - postures, target) in held_out for movement, target in pairs]
        )
        (movements, targets), (moves, aims) = np.array(pairs).T.copy(), np.array(meanings).T.copy()
        is_needed = np.isin(np.arange(len(meanings)), parts[~is_held_out])
        self.table = Commands(
            postures,
            places,
            movements,
            targets,
            is_held_out,
            np.flatnonzero(~is_held_out),
            parts.ravel(),
            len(first),
            moves,
            aims,
            is_needed,
            int(is_needed.sum()),
        )
        self.words_of = (np.arange(len(meanings)) >= len(first)).astype(int)  # by meaning: 0 or 1


repertoire_of = functools.lru_cache(maxsize=32)(Repertoire)


def _named(names: Sequence[str], count: int, kind: str) -> tuple[str, ...]:
    return *names[:count], *(f"{kind} {number + 1}" for number in range(len(names), count))


def _combinations(places: int, things: int) -> list[tuple[int, int]]:
    return [
        (verb, target)
        for target in range(places + things)
        for verb in range(PICK + (target >= places))
    ]


@functools.lru_cache(maxsize=32)
def held_out_of(places: int, things: int, share: float) -> frozenset[tuple[int, int]]:
    """Verbs and targets, spread along diagonals. Every verb and every target stays in practice."""
    pairs = _combinations(places, things)
    verbs, targets = Counter(verb for verb, _ in pairs), Counter(target for _, target in pairs)
    wanted, chosen = int(share * len(pairs) + 1e-9), set[tuple[int, int]]()
    for verb, target in sorted(
        pairs, key=lambda pair: ((pair[0] - pair[1]) % targets[pair[1]], -pair[1])
    ):
        if len(chosen) < wanted and verbs[verb] > 1 and targets[target] > 1:
            chosen.add((verb, target))
            verbs[verb], targets[target] = verbs[verb] - 1, targets[target] - 1
    if len(chosen) < wanted:
        raise ParameterError(
            f"held_out={share:g} would leave a verb or a noun with no practice: at most "
            f"{len(chosen)} of these {len(pairs)} combinations can be held out."
        )
    return frozenset(chosen)
