"""A grammar whose symbols are all known, and whose sentences end."""

import difflib
import functools
import math
from collections.abc import Callable, Sequence

import networkx as nx
import numpy as np

from langgames.games.grammar.notation import Grammar, Production, by_head, fault, is_word
from langgames.games.grammar.syntax import MOST_DEPTH, MOST_STEPS, MOST_WORDS
from learning import ParameterError

MOST_SLOTS = 15
ENDLESS = 2**62  # derivations


class Rulebook:
    """`heads` has the productions of each nonterminal that the start can reach, the start first."""

    def __init__(self, grammar: Grammar, slots: Sequence[str]) -> None:
        self.title, self._known_slots = grammar.title(), slots
        self.start, written = grammar.read()
        self.heads = by_head(own_productions(written, slots, self.title))
        self._check_symbols()
        self._check_productive()
        reached = {self.start, *nx.descendants(self._calls(), self.start)}
        self.notices = tuple(
            f"Line {own[0].line} of {self.title} is not used: "
            + (
                f"the scene fills {head}."
                if head in slots
                else f"{self.start} never leads to {head}."
            )
            for head, own in by_head(written).items()
            if head not in reached
        )[:5]
        self.heads = {
            head: self.heads[head] for head in (self.start, *self.heads) if head in reached
        }
        self.productions = [production for own in self.heads.values() for production in own]
        used = {symbol for production in self.productions for symbol in production.body}
        self.slots = tuple(slot for slot in slots if slot in used)
        if len(self.slots) > MOST_SLOTS:
            raise ParameterError(
                f"The limit is {MOST_SLOTS} slots, and {self.title} has {len(self.slots)}."
            )
        self.chances = np.concatenate([chances_of(own) for own in self.heads.values()])
        self._check_ends()
        self._check_shortest()
        self.derivations, self.most_choices = self._extent()
        self.fewest_choices = self._least(lambda one: len(self.heads[one.head]) > 1)

    def spans(self) -> dict[str, slice]:
        """Where in `productions` those of each nonterminal stand."""
        ends = np.cumsum([len(own) for own in self.heads.values()]).tolist()
        return {
            head: slice(end - len(own), end)
            for (head, own), end in zip(self.heads.items(), ends, strict=True)
        }

    def by_choice(self, values: Sequence[float]) -> dict[str, dict[str, float]]:
        """A value for each production, as {nonterminal: {body: value}}."""
        bodies = [" ".join(production.body) for production in self.productions]
        return {
            head: dict(zip(bodies[span], values[span], strict=True))
            for head, span in self.spans().items()
        }

    def _calls(self) -> nx.DiGraph:
        calls = nx.DiGraph()
        calls.add_nodes_from(self.heads)
        for head, own in self.heads.items():
            calls.add_edges_from(
                (head, symbol) for one in own for symbol in one.body if symbol in self.heads
            )
        return calls

    def _check_symbols(self) -> None:
        slots = self._known_slots
        if self.start not in self.heads:
            raise ParameterError(
                f"The start symbol of {self.title} is the slot {self.start}: begin with another."
            )
        for production in (one for own in self.heads.values() for one in own):
            for symbol in production.body:
                if is_word(symbol) or symbol in self.heads or symbol in slots:
                    continue
                names = {name.upper(): name for name in (*slots, *self.heads)}
                guess = "".join(
                    f" Did you mean {names[near]}?"
                    for near in difflib.get_close_matches(symbol.upper(), names, n=1)
                )
                if symbol.upper().startswith(("FIGURE", "GROUND", "RELATION")):
                    cause = (
                        f"{symbol} is an unknown slot.{guess} The scene has {', '.join(slots):.300}"
                    )
                else:
                    cause = f"the nonterminal {symbol} is undefined.{guess} Give it a production, "
                    cause += "or quotes if it is a word"
                raise fault(self.title, production.line, cause)

    def _unfinished(self, usable: list[Production]) -> list[str]:
        """The nonterminals that these productions can never turn into words."""
        pending = set(self.heads)
        while finished := {one.head for one in usable if pending.isdisjoint(one.body)}:
            pending -= finished
            usable = [one for one in usable if one.head in pending]
        return [head for head in self.heads if head in pending]

    def _check_productive(self) -> None:
        if stuck := self._unfinished([one for own in self.heads.values() for one in own]):
            head = nx.find_cycle(self._calls().subgraph(stuck), stuck[0])[0][0]
            raise fault(
                self.title,
                self.heads[head][0].line,
                f"{head} is unproductive: it expands without end, and never gives words alone. "
                "Give it a production that does not lead back to it",
            )

    def _check_ends(self) -> None:
        """Expansion ends for sure only if no circle of nonterminals multiplies on average."""
        births = nx.DiGraph()
        births.add_nodes_from(self.heads)
        for production, chance in zip(self.productions, self.chances, strict=True):
            for child in filter(self.heads.__contains__, production.body if chance else ()):
                earlier = births.get_edge_data(production.head, child, {"weight": 0})["weight"]
                births.add_edge(production.head, child, weight=earlier + chance)
        births = births.subgraph({self.start, *nx.descendants(births, self.start)})
        stuck = set(self._unfinished([one for one in self.productions if one.chance != 0]))
        for circle in nx.strongly_connected_components(births):
            growth = np.abs(np.linalg.eigvals(nx.to_numpy_array(births, sorted(circle)))).max()
            if growth > 1 + 1e-9 or (growth and circle <= stuck):
                head = min(circle, key=lambda head: self.heads[head][0].line)
                raise fault(
                    self.title,
                    self.heads[head][0].line,
                    f"{head} expands without end, since it multiplies by {growth:.3g} on average. "
                    "Give its recursive productions lower probabilities, as in [0.2]",
                )

    def _check_shortest(self) -> None:
        words = self._least(lambda one: sum(symbol not in self.heads for symbol in one.body))
        if words > MOST_WORDS or self._least(lambda one: 1) > MOST_STEPS:
            raise fault(
                self.title,
                self.productions[0].line,
                f"no sentence of {self.start} stays within the limits of {MOST_WORDS} words, "
                f"{MOST_STEPS} productions and a depth of {MOST_DEPTH}",
            )

    def _least(self, cost: Callable[[Production], float]) -> float:
        """The lowest sum of `cost` over a derivation within MOST_DEPTH."""
        least = dict.fromkeys(self.heads, math.inf)
        costs = [(one, cost(one), [s for s in one.body if s in least]) for one in self.productions]
        for _ in range(MOST_DEPTH):
            earlier = least.copy()
            for one, own, below in costs:
                least[one.head] = min(least[one.head], own + sum(map(earlier.__getitem__, below)))
            if least == earlier:
                break
        return least[self.start]

    def _extent(self) -> tuple[int, int]:
        """How many derivations there are, and the most choices that one takes, at least 1."""
        calls = self._calls()
        if not nx.is_directed_acyclic_graph(calls):
            return ENDLESS, MOST_STEPS
        counts: dict[str, int] = {}
        choices: dict[str, int] = {}
        for head in reversed(list(nx.topological_sort(calls))):
            own = self.heads[head]
            each = (
                functools.reduce(
                    lambda n, symbol: min(n * counts.get(symbol, 1), ENDLESS), one.body, 1
                )
                for one in own
            )
            counts[head] = min(sum(each), ENDLESS)
            below = max(sum(choices.get(symbol, 0) for symbol in one.body) for one in own)
            choices[head] = min(below + (len(own) > 1), MOST_STEPS)
        return counts[self.start], max(choices[self.start], 1)


def own_productions(
    written: Sequence[Production], slots: Sequence[str], title: str
) -> list[Production]:
    """Without those that list a slot's words, as a saved grammar does."""
    for production in written:
        if production.head in slots and [*map(is_word, production.body)] != [True]:
            raise fault(
                title,
                production.line,
                f"{production.head} is a slot, which the scene fills: rename this nonterminal",
            )
    return [production for production in written if production.head not in slots]


def chances_of(own: Sequence[Production]) -> np.ndarray:
    given = np.array([1 if one.chance is None else one.chance for one in own], float)
    return given / given.sum()
