"""Who speaks to whom, about what, in each interaction."""

from typing import Any, NamedTuple

import numpy as np

from langgames.draws import Keys, fraction, random_bits, shuffled, spare_bits, uniform
from langgames.population.graph import Graph

SPEAKER_FIRST, HEARER_FIRST, BY_EDGE, ALL_PAIRS = range(4)
_RULES = {"speaker": SPEAKER_FIRST, "hearer": HEARER_FIRST, "edge": BY_EDGE}

BATCH = 1024  # interactions drawn at once
LOOKAHEAD = 48  # and this many more, so that a game can fetch their robots early

_NO_GRAPH = np.zeros(0, np.int64), np.zeros(0, np.int32)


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
    keys: Keys
    offsets: np.ndarray  # as in `Graph`; these three are empty where everyone meets everyone
    neighbours: np.ndarray
    ends: np.ndarray  # two for each edge
    speakers: np.ndarray  # the batch
    hearers: np.ndarray
    topic: np.ndarray
    choices: np.ndarray  # random bits for the speaker's choice

    @classmethod
    def plan(
        cls,
        population: int,
        graph: Graph | None,
        pairing: str,
        schedule: str,
        topics: int,
        keys: Keys,
    ) -> "Meetings":
        rule = ALL_PAIRS if schedule == "all-pairs" else _RULES[pairing] if graph else SPEAKER_FIRST
        edges = graph.edges if graph else population * (population - 1) // 2
        offsets, neighbours = (graph.offsets, graph.neighbours) if graph else _NO_GRAPH
        ends = graph.pairs.ravel() if graph and rule in (BY_EDGE, ALL_PAIRS) else neighbours[:0]
        speakers, hearers, topic = np.zeros((3, BATCH + LOOKAHEAD), np.int32)
        batch = speakers, hearers, topic, np.zeros(BATCH + LOOKAHEAD, np.int64)
        return cls(population, topics, rule, edges, keys, offsets, neighbours, ends, *batch)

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
        return 1 / (
            self.population * self.degree(speaker if self.rule == SPEAKER_FIRST else hearer)
        )

    def draw(self, now: int, count: int) -> None:
        """Fill the batch with `count` interactions from number `now` on."""
        if self.rule == ALL_PAIRS:
            self.draw_in_turn(now, count)
            return
        if self.rule == BY_EDGE:
            for i in range(count):
                first, second = self.cast_lots(now, i)
                edge = int(first * self.edges)
                self.seat(i, self.ends[2 * edge], self.ends[2 * edge + 1], second < 0.5)
        elif self.well_mixed():
            for i in range(count):
                first, second = self.cast_lots(now, i)
                speaker = self.speakers[i] = np.int32(first * self.population)
                other = np.int32(second * (self.population - 1))
                self.hearers[i] = other + (other >= speaker)
        else:
            for i in range(count):
                first, second = self.cast_lots(now, i)
                robot = int(first * self.population)
                neighbour = self.neighbours[self.offsets[robot] + int(second * self.degree(robot))]
                self.seat(i, robot, neighbour, self.rule == HEARER_FIRST)
        for i in range(count if self.topics > 1 else 0):
            self.topic[i] = np.int32(uniform(self.keys.topic, now + i) * self.topics)

    def draw_in_turn(self, now: int, count: int) -> None:
        """Every pair once a round, in a fresh order, and on every topic in turn."""
        for i in range(count):
            turn, self.topic[i] = divmod(now + i, self.topics)
            order = random_bits(self.keys.order, turn // self.edges)
            edge = shuffled(order, turn % self.edges, self.edges)
            if self.well_mixed():
                one, other = numbered_pair(edge, self.population)
            else:
                one, other = self.ends[2 * edge], self.ends[2 * edge + 1]
            self.seat(i, one, other, self.cast_lots(now, i)[1] < 0.5)

    def cast_lots(self, now: int, i: int) -> tuple[float, float]:
        """Two uniform draws for entry `i`. Their spare bits go to the speaker's choice."""
        first, second = (
            random_bits(self.keys.first_robot, now + i),
            random_bits(self.keys.second_robot, now + i),
        )
        self.choices[i] = spare_bits(first, second)
        return fraction(first), fraction(second)

    def seat(self, i: int, one: int, other: int, swap: bool) -> None:
        self.speakers[i] = other if swap else one
        self.hearers[i] = one if swap else other
