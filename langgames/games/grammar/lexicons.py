"""Grammars that users give to robots, and the weights that those come to."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from langgames.games.grammar.notation import Grammar, as_grammar, by_head, fault
from langgames.games.grammar.rulebook import chances_of, own_productions
from langgames.games.grammar.setting import Setting
from learning import Learner, ParameterError, RothErev
from learning.minds import Committed, assembled, make_naive

_DOUBT = 0.01  # the chance that a list of productions leaves to their rivals


class Given(NamedTuple):
    """A value for each production. Those of a nonterminal that is left out are NaN.

    Chances are completed so that they identify every situation, for a robot that cannot learn.
    """

    values: np.ndarray
    softened: np.ndarray | None = None  # where they are chances: those for a robot that learns


def as_text(value: Any, name: str) -> Any:
    """A file or one of NLTK's grammars as text. Anything else is left as it is."""
    is_file = isinstance(value, str) and "->" not in value and len(value) < 256
    is_file = is_file and bool(
        re.fullmatch(r"[^'\"]*[./\\][^'\"]*", value) or Path(value).is_file()
    )
    if is_file or isinstance(value, os.PathLike) or hasattr(value, "start"):
        return as_grammar(value, name).text
    return value


def read(value: Any, name: str, setting: Setting, learners: Sequence[Learner]) -> Given:
    """From productions in NLTK's notation, a body of the start symbol, or `robot.lexicon`."""
    value = as_text(value, name)
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return _from_text(
            value if "->" in value else f"{setting.book.start} -> {value}", name, setting
        )
    if not isinstance(value, dict):
        raise ParameterError(
            f"{name} cannot be {value!r:.60}: give productions, as in "
            f'"{setting.book.productions[0]!s:.60}", or weights as in robot.lexicon.'
        )
    book, is_signed = setting.book, all(one.selection.takes_negative_weights for one in learners)
    table = book.by_choice([math.nan] * len(book.productions))
    for head, weights in value.items():
        if (
            head not in table
            or not isinstance(weights, dict)
            or weights.keys() - table[head].keys()
        ):
            raise ParameterError(
                f"{name} has {head!r:.40}: {weights!r:.60}, which is not in the grammar: give "
                "{nonterminal: {body: weight}}, as in robot.lexicon."
            )
        for body, weight in weights.items():
            if not (
                isinstance(weight, int | float)
                and math.isfinite(weight)
                and (is_signed or weight >= 0)
            ):
                raise ParameterError(
                    f"{name} gives {head} -> {body} the weight {weight!r}: "
                    "give a number, 0 or more."
                )
        table[head] = dict.fromkeys(table[head], 0.0) | weights
    return Given(np.array([weight for own in table.values() for weight in own.values()], float))


def _from_text(text: str, name: str, setting: Setting) -> Given:
    book, title = setting.book, f"the {name}"
    places = {production[:2]: place for place, production in enumerate(book.productions)}
    chances, softened = np.full((2, len(places)), np.nan)
    written = own_productions(Grammar(text).read(name)[1], setting.scene.slots, title)
    for head, own in by_head(written).items():
        for production in own:
            if production[:2] not in places:
                raise fault(
                    title,
                    production.line,
                    f"{production!s:.80} is not a production of {book.title}",
                )
        span = book.spans()[head]
        chances[span] = 0.0
        chances[[places[production[:2]] for production in own]] = chances_of(own)
        rivals = (chances[span] == 0) & (own[0].chance is None)
        softened[span] = chances[span] * (1 - _DOUBT * rivals.any()) + _DOUBT * rivals / max(
            rivals.sum(), 1
        )
    if any(np.isnan(chances[span.start]) for span in setting.choices.values()):
        usable = [book.productions[place] for place in np.flatnonzero(chances != 0)]
        for production in setting.fixed_grammar(usable) or ():
            if np.isnan(chances[places[production[:2]]]):
                chances[book.spans()[production.head]] = 0.0
                chances[places[production[:2]]] = 1.0
    return Given(chances, softened)


def naive_weights(setting: Setting, learner: Learner) -> np.ndarray:
    """The learner's starting weights, shared out by the grammar's probabilities."""
    minds, weights = assembled((learner,)), setting.book.chances.copy()
    for span in setting.book.spans().values():
        make_naive(minds, 0, even := np.empty(len(weights[span])))
        if np.ptp(weights[span]) > 0:
            even *= weights[span] * len(even)
            even /= max(1, even.max() / learner.payoff_range[1])  # scores stay within their range
        weights[span] = even
    return weights


def weights_from(given: Given, setting: Setting, learner: Learner, naive: np.ndarray) -> np.ndarray:
    weights = given.values
    if given.softened is not None and not isinstance(learner, Committed):
        weights = given.softened.copy()
        for span in setting.choices.values() if isinstance(learner, RothErev) else ():
            # Its weights pile up, so the rivals stay about where a naive robot has them.
            weights[span] *= learner.starting_weight / max(
                weights[span].min(), _DOUBT / (len(weights[span]) - 1)
            )
    return np.where(np.isnan(weights), naive, weights)
