"""The naming game's measures that read every inventory."""

from typing import NamedTuple

import numpy as np

from langgames.games.inventories import Inventories
from langgames.population.meetings import Meetings
from learning import Learner
from learning.compiler import apart
from learning.compiler.intrinsics import view
from learning.selection import share_among_best


class Survey(NamedTuple):
    """Working space, one entry for each word of the vocabulary."""

    fans: np.ndarray  # how many robots prefer each word, ties shared
    said: np.ndarray  # the chance that the current speaker says each word
    chances: np.ndarray  # by place in the current inventory

    @classmethod
    def sized_for(cls, inventories: Inventories) -> "Survey":
        return cls(*np.zeros((3, len(inventories.vocabulary.holders))))

    @apart
    def take(
        self, inventories: Inventories, learner: Learner, meetings: Meetings, exploration: float
    ) -> tuple[float, float]:
        """The expected efficiency with this much exploration, and the agreement."""
        population, holders = meetings.population, inventories.vocabulary.holders
        self.fans[:] = 0.0
        understood = with_itself = 0.0
        for shelf in range(len(inventories.shelves)):
            words = inventories.words_of(shelf)
            if len(words) == 0:
                continue
            even = 1 / len(words)
            chances = view(self.chances, 0, len(words))
            if learner.keeps_weights:
                share_among_best(inventories.weights_of(shelf), chances)
            for place in range(len(words)):
                share = chances[place] if learner.keeps_weights else even
                self.fans[words[place]] += share
                if learner.keeps_weights:
                    with_itself += share * share
            if not learner.keeps_weights:
                with_itself += even
            if learner.keeps_weights:
                learner.selection.chances(inventories.weights_of(shelf), chances)
                for place in range(len(words)):
                    chances[place] += exploration * (even - chances[place])
            if not meetings.well_mixed():
                for place in range(len(words)):
                    self.said[words[place]] = chances[place] if learner.keeps_weights else even
                understood += self.understood_nearby(inventories, meetings, shelf)
                for place in range(len(words)):
                    self.said[words[place]] = 0.0
            elif learner.keeps_weights:
                for place in range(len(words)):
                    understood += chances[place] * (holders[words[place]] - 1)
        with_any = 0.0
        for word in range(len(holders)):
            with_any += self.fans[word] ** 2
            if meetings.well_mixed() and not learner.keeps_weights:
                understood += self.fans[word] * (holders[word] - 1)
        pairs = float(population) * (population - 1)
        expected = understood / (pairs if meetings.well_mixed() else 1.0) / meetings.topics
        return _chance(expected), _chance((with_any - with_itself) / pairs / meetings.topics)

    def understood_nearby(self, inventories: Inventories, meetings: Meetings, shelf: int) -> float:
        """The chance that this robot speaks next and is understood, given the topic."""
        speaker = shelf % meetings.population
        understood = 0.0
        for link in range(meetings.offsets[speaker], meetings.offsets[speaker + 1]):
            hearer = meetings.neighbours[link]
            words = inventories.words_of(shelf - speaker + hearer)
            known = 0.0
            for place in range(len(words)):
                known += self.said[words[place]]
            understood += meetings.chance(speaker, hearer) * known
        return understood


def _chance(value: float) -> float:
    """`value` without the rounding error of long sums, so that certainty is exactly 1."""
    return 1.0 if value > 1 - 1e-10 else value if value > 1e-20 else 0.0
