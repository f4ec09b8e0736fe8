"""Objects on a grid, and the spatial situations that hold between them."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

PARTS = ("FIGURE", "RELATION", "GROUND")

MOST_OBJECTS = 200

SHAPES = (
    *("cube", "ball", "cone", "star", "gem", "cross", "wedge", "nut"),
    *("ring", "plate", "rod", "bowl", "cup", "book", "lamp", "key"),
)
QUALITIES = {"colour": ("red", "blue", "yellow", "green"), "size": ("big", "small")}


class Item(NamedTuple):
    """An object. `x` grows to the viewer's right, and `y` away from the viewer."""

    x: int
    y: int
    noun: str
    qualities: tuple[str, ...]  # one for each of its scene's attributes


class Situation(NamedTuple):
    figure: Item
    relation: str
    ground: Item

    def __str__(self) -> str:
        figure, ground = (" ".join((*item.qualities, item.noun)) for item in self[::2])
        return f"({figure}, {self.relation}, {ground})"


def relation_of(figure: Item, ground: Item) -> str | None:
    """By the axis on which the two are further apart. On a diagonal there is none."""
    across, along = figure.x - ground.x, figure.y - ground.y
    if abs(across) > abs(along):
        return "left" if across < 0 else "right"
    if abs(along) > abs(across):
        return "front" if along < 0 else "behind"
    return None


@dataclass(frozen=True)
class Scene:
    items: tuple[Item, ...]
    attributes: tuple[str, ...]
    name: str = field(default="", compare=False)

    @cached_property
    def situations(self) -> tuple[Situation, ...]:
        """All that hold."""
        pairs = itertools.permutations(self.items, 2)
        related = ((figure, relation_of(figure, ground), ground) for figure, ground in pairs)
        return tuple(Situation(f, relation, g) for f, relation, g in related if relation)

    @cached_property
    def slots(self) -> tuple[str, ...]:
        """What a grammar can say of a situation."""
        return slots_for(self.attributes)

    def words(self, situation: Situation) -> dict[str, str]:
        """The word for each slot."""
        figure, relation, ground = situation
        words = (figure.noun, relation, ground.noun, *figure.qualities, *ground.qualities)
        return dict(zip(self.slots, words, strict=True))

    @property
    def objects(self) -> pd.DataFrame:
        return pd.DataFrame(self.describe())

    def describe(self) -> list[dict[str, Any]]:
        return [
            {"x": x, "y": y, "name": noun} | dict(zip(self.attributes, qualities, strict=True))
            for x, y, noun, qualities in self.items
        ]

    @property
    def fingerprint(self) -> str:
        return repr(self.describe())

    def __str__(self) -> str:
        return self.name or f"{len(self.items)} objects"


def slots_for(attributes: Sequence[str] | Mapping[str, Any]) -> tuple[str, ...]:
    return *PARTS, *(f"{part}_{name.upper()}" for part in PARTS[::2] for name in attributes)


def kind_of(slot: str) -> str:
    """Slots of one kind take the same words, so only a grammar tells them apart."""
    return re.sub("^GROUND", "FIGURE", slot)


def random_scene(situations: int, twins: Sequence[str], seed: int) -> Scene:
    """A scene with this many situations or more. A larger one begins with the same objects.

    Objects come two by two. With `twins`, each two stand side by side and differ in just one of
    those attributes. Without, all have nouns of their own.
    """
    rng, scene = np.random.default_rng(seed), Scene((), tuple(QUALITIES))
    while len(scene.items) < 4 or len(scene.situations) < situations:
        count = len(scene.items)
        side, taken = 2 * math.isqrt(max(count, 2) + 2) + 1, {item[:2] for item in scene.items}
        cells = [(x, y) for x, y in rng.integers(side, size=(2, 2)).tolist()]
        words = [rng.choice(choices, 2, replace=False).tolist() for choices in QUALITIES.values()]
        nouns = [count, count + 1]
        if twins:
            (x, y), differing = cells[0], twins[count // 2 % len(twins)]
            cells[1], nouns = (x + 1, y), [count // 2] * 2
            words = [
                two if name == differing else two[:1] * 2
                for name, two in zip(QUALITIES, words, strict=True)
            ]
        if len(set(cells) - taken) == 2:
            new = zip(cells, nouns, zip(*words, strict=True), strict=True)
            items = (Item(x, y, _noun(noun), qualities) for (x, y), noun, qualities in new)
            scene = Scene((*scene.items, *items), scene.attributes)
    return scene


def _noun(number: int) -> str:
    series, shape = divmod(number, len(SHAPES))
    return SHAPES[shape] + str(series + 1) * bool(series)


def in_play(scene: Scene, count: int, seed: int, is_drawn: bool) -> tuple[Situation, ...]:
    """The situations that the team talks about. More of them begin with the same."""
    places = {item: place for place, item in enumerate(scene.items)}
    lots = np.random.default_rng([seed, 1]).random((len(places), MOST_OBJECTS))

    def rank(situation: Situation) -> tuple:
        figure, ground = places[situation.figure], places[situation.ground]
        return max(figure // 2, ground // 2, 1) * is_drawn, lots[figure, ground]

    return tuple(sorted(scene.situations, key=rank)[:count])
