"""Lexicons that users give to robots, and the inventories of a team that has changed."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from langgames.games import pool
from langgames.games.inventories import FORGOTTEN, Inventories
from langgames.games.robot import ReadOnly
from langgames.games.spelling import Spellings
from learning import ParameterError

Lexicon = dict[int, dict[str, float]]


def as_words(value: Any) -> Any:
    return re.findall(r"[^\s,\[\]]+", value) if isinstance(value, str) else value


def read(value: Any, name: str, objects: int, keeps_weights: bool) -> Lexicon:
    """From a word for each object, or from {object: a word, words, or {word: weight}}."""
    value = as_words(value)
    if isinstance(value, list):
        if len(value) != objects:
            raise ParameterError(
                f"{name} has {len(value):,} words for {objects:,} objects: give one for each, "
                "or {object: {word: weight}}."
            )
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        raise ParameterError(f"{name} cannot be {value!r}: give a word, or {{object: word}}.")
    lexicon = {}
    for topic, words in value.items():
        if not (str(topic).isdecimal() and int(topic) < objects):
            raise ParameterError(
                f"{name} names the object {topic!r}, but objects are numbered 0 to {objects - 1:,}."
            )
        lexicon[int(topic)] = _inventory(words, name, keeps_weights)
    return lexicon


def _inventory(words: Any, name: str, keeps_weights: bool) -> dict[str, float]:
    listed = words if isinstance(words, list) else [] if words is None else [words]
    entries = list(words.items()) if isinstance(words, dict) else [(word, 1) for word in listed]
    for word, weight in entries:
        if not (isinstance(word, str) and word):
            raise ParameterError(f"{name} has {word!r} for a word: give some text.")
        if not (isinstance(weight, int | float) and FORGOTTEN < weight < math.inf):
            raise ParameterError(
                f"{name} gives {word!r} the weight {weight!r}: give a number above {FORGOTTEN:g}."
            )
    if not keeps_weights and len({weight for _, weight in entries}) > 1:
        raise ParameterError(
            f"{name} weighs its words differently, but this team's learner keeps no weights: "
            "give a plain list of words."
        )
    return {word: float(weight) for word, weight in entries}


def spelt(held: Inventories, shelf: int, spellings: Spellings) -> dict[str, float]:
    """An inventory's words and their weights, the strongest first."""
    serials = held.vocabulary.serials[held.words_of(shelf)].tolist()
    weights = held.weights_of(shelf).tolist() or [1.0] * len(serials)
    ranked = sorted(zip(serials, weights, strict=True), key=lambda entry: -entry[1])
    return ReadOnly({spellings.of(serial): weight for serial, weight in ranked})


def topic_of_words(inventories: Inventories, population: int) -> np.ndarray:
    """The topic of each word of the vocabulary; −1 for one that nobody holds."""
    shelves, topics = inventories.shelves, np.full(len(inventories.vocabulary.holders), -1)
    held = inventories.words[pool.places(shelves["start"], shelves["size"])]
    topics[held] = np.repeat(np.arange(len(shelves)) // population, shelves["size"])
    return topics


def regrouped(
    old: Inventories,
    population: int,
    sources: np.ndarray,
    lexicons: Sequence[Lexicon],
    plan: pool.Plan,
    spellings: Spellings,
    scopes: Sequence[int],
) -> Inventories:
    """As `Engine._regrouped`. A given word that is spelt as one in use is that word, if their
    topics have the same one of `scopes`."""
    shelves, serials = old.shelves.reshape(-1, population), old.vocabulary.serials.tolist()
    starts, sizes = np.zeros(
        (2, plan.inventories // len(sources), population + len(lexicons) + 1), int
    )
    starts[: len(shelves), :population] = shelves["start"]
    sizes[: len(shelves), :population] = shelves["size"]
    topics = topic_of_words(old, population) if lexicons else np.zeros(0)
    known = {
        (scopes[topics[w]], spellings.of(serials[w])): w
        for w in np.flatnonzero(topics >= 0).tolist()
    }
    used, invented = int(old.used[0]), int(old.vocabulary.tally[0]["invented"])
    given_words: list[int] = []
    given_weights: list[float] = []
    for source, lexicon in enumerate(lexicons, population):
        for topic, inventory in lexicon.items():
            starts[topic, source], sizes[topic, source] = used + len(given_words), len(inventory)
            for text in inventory:
                if (scopes[topic], text) not in known:
                    known[scopes[topic], text] = len(serials)
                    serials.append(invented)
                    spellings.give(invented, text)
                    invented += 1
                given_words.append(known[scopes[topic], text])
            given_weights += inventory.values()
    new_sizes = sizes[:, sources].ravel()
    taken = pool.places(starts[:, sources].ravel(), new_sizes)
    words = np.append(old.words[:used].astype(np.int32), np.array(given_words, np.int32))[taken]
    weights = np.zeros(0)
    if plan.weighted:
        weights = np.append(
            old.weights[:used] if len(old.weights) else np.ones(used), given_weights
        )[taken]
    new = plan.stocked(old.forget_below, new_sizes, words, weights, np.array(serials))
    new.vocabulary.tally["invented"], new.vocabulary.tally["peak"] = invented, old.vocabulary.peak()
    return new
