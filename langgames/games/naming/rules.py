"""One dialogue of the naming game, and when a team has agreed."""

from typing import NamedTuple

import numpy as np

from langgames.draws import uniform
from langgames.games.inventories import Inventories
from langgames.games.naming.fetching import fetch_ahead, fetch_soon
from langgames.games.naming.survey import Survey
from langgames.games.rounds import CONSENSUS, OPEN, OUT_OF_ROOM, PLAYED, STALLED, WORTH_A_CHECK
from langgames.population.meetings import Meetings
from learning import Learner
from learning.compiler import apart


class NamingRules(NamedTuple):
    """Robot r's words for object o are inventory `o * population + r`."""

    inventories: Inventories
    surveyor: Survey
    beta: float
    rewards_speaker: bool
    rewards_hearer: bool
    penalises_speaker: bool
    threshold: float
    guesses: np.ndarray  # for `fetch_ahead`; empty for a team too small to need it

    def prepare(self, meetings: Meetings, count: int) -> None:
        """Turn the batch's robots into their inventories for the topic."""
        for i in range(count if meetings.topics > 1 else 0):
            meetings.speakers[i] += meetings.topic[i] * meetings.population
            meetings.hearers[i] += meetings.topic[i] * meetings.population

    @apart
    def play(
        self, learner: Learner, meetings: Meetings, base: int, first: int, last: int
    ) -> tuple[int, int, int]:
        # The loop is inlined twice, so that in each copy the compiler knows about the filters.
        if self.inventories.filters.width == 0:
            return self.dialogues(learner, meetings, base, first, last)
        assert not learner.keeps_weights
        return self.dialogues(learner, meetings, base, first, last)

    def dialogues(
        self, learner: Learner, meetings: Meetings, base: int, first: int, last: int
    ) -> tuple[int, int, int]:
        inventories, vocabulary = self.inventories, self.inventories.vocabulary
        is_huge = inventories.filters.width != 0
        successes, upcoming = 0, (-1, 0)
        for i in range(first, last):
            if is_huge or len(self.guesses):
                fetch_ahead(inventories, learner, meetings, self.guesses, i)
            elif learner.keeps_weights:
                fetch_soon(inventories, meetings, i)
            speaker, hearer = meetings.speakers[i], meetings.hearers[i]
            said, word = upcoming
            if said < 0:
                if inventories.size(speaker) == 0:
                    if vocabulary.is_full():
                        return i, successes, OUT_OF_ROOM
                    inventories.adopt(learner, speaker, vocabulary.invent())
                said, word = self.speak(learner, meetings, i)
            # The next speaker, unless it takes part in this dialogue, can be choosing meanwhile.
            following, upcoming = meetings.speakers[i + 1], (-1, 0)
            is_free = following != speaker and following != hearer
            if is_free and not is_huge and inventories.size(following):
                upcoming = self.speak(learner, meetings, i + 1)

            heard = inventories.find(hearer, word)
            if heard < inventories.size(hearer):
                successes += 1
                if self.beta == 1 or uniform(meetings.keys.learning, base + i) < self.beta:
                    if self.rewards_speaker:
                        inventories.learn(learner, speaker, said, 1.0)
                    if self.rewards_hearer:
                        inventories.learn(learner, hearer, heard, 1.0)
            elif inventories.reserve(hearer):
                if self.penalises_speaker:
                    inventories.learn(learner, speaker, said, 0.0)
                inventories.adopt(learner, hearer, word)
            else:  # nothing has happened that playing this dialogue again would do twice
                return i, successes, OUT_OF_ROOM
            if not learner.keeps_weights and self.counts_allow_consensus(meetings):
                return i + 1, successes, WORTH_A_CHECK
        return last, successes, PLAYED

    def speak(self, learner: Learner, meetings: Meetings, i: int) -> tuple[int, int]:
        """The place of the word that speaker `i` chooses, and the word."""
        said = self.inventories.choose(learner, meetings.speakers[i], meetings.choices[i])
        return said, int(self.inventories.word(meetings.speakers[i], said))

    def counts_allow_consensus(self, meetings: Meetings) -> bool:
        vocabulary = self.inventories.vocabulary
        one_each = vocabulary.words() == len(self.inventories.shelves)
        return one_each and vocabulary.distinct() == meetings.topics

    def verdict(self, learner: Learner, meetings: Meetings) -> int:
        inventories = self.inventories
        drops_words = self.beta > 0 and (self.rewards_speaker or self.rewards_hearer)
        has_synonyms = inventories.vocabulary.distinct() > meetings.topics
        if has_synonyms and not (drops_words or learner.keeps_weights):
            return STALLED
        for first in range(0, len(inventories.shelves), meetings.population):
            word = inventories.favourite(learner, first)
            for shelf in range(first, first + meetings.population):
                if word < 0 or inventories.favourite(learner, shelf) != word:
                    return OPEN
        if inventories.vocabulary.words() == len(inventories.shelves):
            return CONSENSUS
        expected = self.surveyor.take(inventories, learner, meetings, 0.0)[0]
        return CONSENSUS if expected >= self.threshold else OPEN

    def tally(self, row: np.void) -> None:
        vocabulary = self.inventories.vocabulary
        row["words"] = vocabulary.words()
        row["distinct_words"] = vocabulary.distinct()
        row["peak_words"] = vocabulary.peak()
        row["synonymy"] = vocabulary.words() / len(self.inventories.shelves)
        row["expected_efficiency"] = row["agreement"] = np.nan

    def survey(self, learner: Learner, meetings: Meetings, row: np.void) -> None:
        row["expected_efficiency"], row["agreement"] = self.surveyor.take(
            self.inventories, learner, meetings, learner.selection.exploration
        )

    def survey_reads(self, meetings: Meetings) -> int:
        reads = self.inventories.vocabulary.words() + 4 * len(self.inventories.shelves)
        return reads * (1 + len(meetings.neighbours) // meetings.population)
