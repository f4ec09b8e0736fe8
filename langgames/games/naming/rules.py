"""One dialogue of the naming game, and when a team has agreed."""

from typing import NamedTuple

import numpy as np

from langgames.draws import Purpose, uniform
from langgames.games.inventories import Inventories
from langgames.games.naming.survey import Survey
from langgames.games.rounds import CONSENSUS, OPEN, OUT_OF_ROOM, PLAYED, STALLED, WORTH_A_CHECK
from langgames.population.meetings import LOOKAHEAD, Meetings
from learning import Learner
from learning.compiler.intrinsics import prefetch
from learning.selection import count_equal
from learning.vectors import highest


class NamingRules(NamedTuple):
    """Robot r's words for object o are inventory `o * population + r`."""

    inventories: Inventories
    surveyor: Survey
    beta: float
    rewards_speaker: bool
    rewards_hearer: bool
    penalises_speaker: bool
    threshold: float
    fetches_ahead: bool

    def play(self, learner: Learner, meetings: Meetings, base: int, first: int, last: int) -> tuple[int, int, int]:
        inventories, vocabulary = self.inventories, self.inventories.vocabulary
        choice_key, learning_key = meetings.keys[Purpose.SPEAKER_CHOICE], meetings.keys[Purpose.LEARNING]
        tally, successes = vocabulary.tally[0], 0
        for i in range(first, last):
            if self.fetches_ahead:
                self.fetch_ahead(learner, meetings, base, i)
            speaker, hearer = shelves(meetings, i)
            if inventories.size(speaker) == 0:
                if vocabulary.is_full():
                    return i, successes, OUT_OF_ROOM
                inventories.add(learner, speaker, vocabulary.invent())
            said = inventories.choose(learner, speaker, uniform(choice_key, base + i))
            word = inventories.word(speaker, said)
            heard = inventories.find(hearer, word)
            if heard < 0:
                # Nothing has happened yet that playing this dialogue again would do twice.
                if not inventories.add(learner, hearer, word):
                    return i, successes, OUT_OF_ROOM
                if self.penalises_speaker:
                    inventories.learn(learner, speaker, said, 0.0)
                tally["peak"] = max(tally["peak"], tally["words"])
            else:
                successes += 1
                if self.beta == 1 or uniform(learning_key, base + i) < self.beta:
                    if self.rewards_speaker:
                        inventories.learn(learner, speaker, said, 1.0)
                    if self.rewards_hearer:
                        inventories.learn(learner, hearer, heard, 1.0)
            if not learner.keeps_weights and self.counts_allow_consensus(meetings):
                return i + 1, successes, WORTH_A_CHECK
        return last, successes, PLAYED

    def counts_allow_consensus(self, meetings: Meetings) -> bool:
        tally = self.inventories.vocabulary.tally[0]
        return tally["distinct"] == meetings.topics and tally["words"] == len(self.inventories.shelves)

    def fetch_ahead(self, learner: Learner, meetings: Meetings, base: int, i: int) -> None:
        """Load what later dialogues will read, in stages, since each address needs the last."""
        inventories, key = self.inventories, meetings.keys[Purpose.SPEAKER_CHOICE]
        speaker, hearer = shelves(meetings, i + LOOKAHEAD)
        prefetch(inventories.shelves, speaker)
        prefetch(inventories.shelves, hearer)

        near = i + LOOKAHEAD * 2 // 3
        speaker, hearer = shelves(meetings, near)
        start, end = inventories.shelves[speaker]["start"], inventories.shelves[hearer]["start"] + inventories.size(hearer)
        prefetch(inventories.words, end)
        if learner.keeps_weights:
            prefetch(inventories.weights, start)
            prefetch(inventories.weights, start + 8)
            prefetch(inventories.weights, end)
            prefetch(inventories.words, start)
        else:
            prefetch(inventories.words, start + inventories.choose(learner, speaker, uniform(key, base + near)))
        if learner.keeps_weights or not inventories.filter_size:
            prefetch(inventories.words, inventories.shelves[hearer]["start"])
            prefetch(inventories.words, inventories.shelves[hearer]["start"] + 16)
            prefetch(inventories.words, inventories.shelves[hearer]["start"] + 31)
            return

        near = i + LOOKAHEAD // 3
        speaker, hearer = shelves(meetings, near)
        word = inventories.word(speaker, inventories.choose(learner, speaker, uniform(key, base + near)))
        prefetch(inventories.filters, inventories.filter_bits(hearer, word)[0])
        prefetch(inventories.vocabulary.holders, word)

    def verdict(self, learner: Learner, meetings: Meetings) -> int:
        inventories = self.inventories
        learns = self.beta > 0 and (self.rewards_speaker or self.rewards_hearer)
        has_synonyms = inventories.vocabulary.tally[0]["distinct"] > meetings.topics
        if not learner.keeps_weights and not learns and has_synonyms:
            return STALLED  # no word can ever be dropped
        for first in range(0, len(inventories.shelves), meetings.population):
            word = self.favourite(learner, first)
            for shelf in range(first, first + meetings.population):
                if word < 0 or self.favourite(learner, shelf) != word:
                    return OPEN
        expected = self.surveyor.take(inventories, learner, meetings, 0.0)[0]
        return CONSENSUS if expected >= self.threshold - 1e-9 else OPEN

    def favourite(self, learner: Learner, shelf: int) -> int:
        """The one word of highest weight, or −1 where there is none or a tie."""
        inventories = self.inventories
        if inventories.size(shelf) == 1:
            return inventories.word(shelf, 0)
        if inventories.size(shelf) == 0 or not learner.keeps_weights:
            return -1
        weights = inventories.weights_of(shelf)
        place = 0
        best = highest(weights)
        while weights[place] != best:
            place += 1
        return inventories.word(shelf, place) if count_equal(weights, best) == 1 else -1

    def count(self, row: np.void) -> None:
        tally = self.inventories.vocabulary.tally[0]
        row["words"] = tally["words"]
        row["distinct_words"] = tally["distinct"]
        row["peak_words"] = tally["peak"]
        row["synonymy"] = tally["words"] / len(self.inventories.shelves)
        row["expected_efficiency"] = row["agreement"] = np.nan

    def survey(self, learner: Learner, meetings: Meetings, row: np.void) -> None:
        row["expected_efficiency"], row["agreement"] = self.surveyor.take(
            self.inventories, learner, meetings, learner.selection.exploration
        )

    def survey_reads(self, meetings: Meetings) -> int:
        reads = self.inventories.vocabulary.tally[0]["words"] + 4 * len(self.inventories.shelves)
        return reads * (1 + len(meetings.neighbours) // meetings.population)


def shelves(meetings: Meetings, i: int) -> tuple[int, int]:
    """The speaker's and the hearer's inventories in entry `i` of the batch."""
    first = meetings.topic[i] * meetings.population
    return first + meetings.speakers[i], first + meetings.hearers[i]
