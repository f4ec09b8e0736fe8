"""Who speaks to whom, about what, in each interaction."""

from typing import Any, NamedTuple

import numpy as np

from langgames.draws import Purpose, below, random_bits, shuffled, uniform
from langgames.population.graph import Graph

SPEAKER_FIRST, HEARER_FIRST, BY_EDGE, ALL_PAIRS = range(4)
_RULES = {"speaker": SPEAKER_FIRST, "hearer": HEARER_FIRST, "edge": BY_EDGE}

BATCH = 512  # interactions drawn at once
LOOKAHEAD = 24  # and this many more, so that a game can fetch their robots early

_NO_GRAPH = np.zeros(0, np.int64), np.zeros(0, np.int32)
_NO_PAIRS = np.zeros((0, 2), np.int32)


def numbered_pair(number: Any, population: int) -> tuple[Any, Any]:
    """Each of the N (N − 1) / 2 unordered pairs once: a robot, and one up to halfway round."""
    robot = number % population
    return robot, (robot + 1 + number // population) % population


class Meetings(NamedTuple):
    """The network and the rule for drawing from it, with a batch of interactions drawn ahead."""

    population: int
    topics: int
    rule: int
    edges: int
    keys: np.ndarray  # one for each `Purpose`
    offsets: np.ndarray  # as in `Graph`; these three are empty where everyone meets everyone
    neighbours: np.ndarray
    pairs: np.ndarray
    speakers: np.ndarray  # the batch
    hearers: np.ndarray
    topic: np.ndarray

    @classmethod
    def plan(
        cls, population: int, graph: Graph | None, pairing: str, schedule: str, topics: int, keys: np.ndarray
    ) -> "Meetings":
        rule = ALL_PAIRS if schedule == "all-pairs" else _RULES[pairing] if graph else SPEAKER_FIRST
        edges = graph.edges if graph else population * (population - 1) // 2
        offsets, neighbours = (graph.offsets, graph.neighbours) if graph else _NO_GRAPH
        pairs = graph.pairs if graph and rule in (BY_EDGE, ALL_PAIRS) else _NO_PAIRS
        batch = np.zeros((3, BATCH + LOOKAHEAD), np.int32)
        return cls(population, topics, rule, edges, keys, offsets, neighbours, pairs, *batch)

    def round_length(self) -> int:
        return self.edges * self.topics if self.rule == ALL_PAIRS else self.population

    def well_mixed(self) -> bool:
        return len(self.offsets) == 0

    def degree(self, robot: int) -> int:
        return self.offsets[robot + 1] - self.offsets[robot]

    def chance(self, speaker: int, hearer: int) -> float:
        """The chance that an interaction is this one, between neighbours on a network."""
        if self.rule >= BY_EDGE:
            return 1 / (2 * self.edges)
        return 1 / (self.population * self.degree(speaker if self.rule == SPEAKER_FIRST else hearer))

    def draw(self, now: int, count: int) -> None:
        """Fill the batch with `count` interactions from number `now` on."""
        if self.rule == ALL_PAIRS:
            self.draw_in_turn(now, count)
            return
        if self.rule == BY_EDGE:
            key = self.keys[Purpose.FIRST_ROBOT]
            for i in range(count):
                edge = below(key, now + i, self.edges)
                self.cast(i, now, self.pairs[edge, 0], self.pairs[edge, 1])
        else:
            swap = self.rule == HEARER_FIRST
            self.draw_neighbours(now, count, self.hearers if swap else self.speakers, self.speakers if swap else self.hearers)
        if self.topics > 1:
            key = self.keys[Purpose.TOPIC]
            for i in range(count):
                self.topic[i] = below(key, now + i, self.topics)

    def draw_neighbours(self, now: int, count: int, first: np.ndarray, second: np.ndarray) -> None:
        first_key, second_key = self.keys[Purpose.FIRST_ROBOT], self.keys[Purpose.SECOND_ROBOT]
        for i in range(count):
            first[i] = below(first_key, now + i, self.population)
        if self.well_mixed():
            for i in range(count):
                other = below(second_key, now + i, self.population - 1)
                second[i] = other + (other >= first[i])
        else:
            for i in range(count):
                which = below(second_key, now + i, self.degree(first[i]))
                second[i] = self.neighbours[self.offsets[first[i]] + which]

    def draw_in_turn(self, now: int, count: int) -> None:
        """Every pair once a round, in a fresh order, and on every topic in turn."""
        for i in range(count):
            turn, self.topic[i] = divmod(now + i, self.topics)
            order = random_bits(self.keys[Purpose.ORDER], turn // self.edges)
            edge = shuffled(order, turn % self.edges, self.edges)
            if self.well_mixed():
                one, other = numbered_pair(edge, self.population)
            else:
                one, other = self.pairs[edge, 0], self.pairs[edge, 1]
            self.cast(i, now, one, other)

    def cast(self, i: int, now: int, one: int, other: int) -> None:
        """Give two robots random roles."""
        swap = uniform(self.keys[Purpose.SECOND_ROBOT], now + i) < 0.5
        self.speakers[i] = other if swap else one
        self.hearers[i] = one if swap else other
