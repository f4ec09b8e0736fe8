"""One dialogue of the naming game, and when a team has agreed."""

from typing import NamedTuple

import numpy as np

from langgames.draws import random_bits, uniform
from langgames.games.inventories import Inventories
from langgames.games.ledger import CONSENSUS, OPEN, STALLED, Ledger
from langgames.games.naming.fetching import fetch_ahead, fetch_soon
from langgames.games.naming.survey import Survey
from langgames.games.rounds import OUT_OF_ROOM, PLAYED, WORTH_A_CHECK, Stretch
from langgames.games.words_in_use import WordsInUse
from langgames.population.meetings import SILENCE, Meetings
from learning.compiler import apart
from learning.minds import Minds, learns


class NamingRules(NamedTuple):
    """Robot r's words for object o are inventory `o * population + r`."""

    inventories: Inventories
    in_use: WordsInUse  # empty without noise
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
    def play(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        # The loop is inlined twice, so that in each copy the compiler knows about the filters.
        if self.inventories.filters.width == 0:
            return self.dialogues(minds, meetings, stretch)
        assert not minds.keeps_weights
        return self.dialogues(minds, meetings, stretch)

    def dialogues(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        """Where this runs out of room, nothing has happened that playing on would do twice."""
        inventories, serials, base = (
            self.inventories,
            self.inventories.vocabulary.serials,
            stretch.base,
        )
        is_huge, upcoming = inventories.filters.width != 0, (-1, 0)
        one_each = len(inventories.shelves) if stretch.is_open and not minds.keeps_weights else -1
        i = stretch.first - 1
        while (i := i + 1) < stretch.last:  # which compiles tighter than a range
            if is_huge or len(self.guesses):
                fetch_ahead(inventories, minds, meetings, self.guesses, i)
            elif minds.keeps_weights:
                fetch_soon(inventories, meetings, i)
            speaker, hearer = meetings.speakers[i], meetings.hearers[i]
            speaker_kind, hearer_kind = (
                meetings.speaker_kind(minds, i),
                meetings.hearer_kind(minds, i),
            )
            said, word = upcoming
            if said < 0:
                if inventories.size(speaker) == 0:
                    if not learns(speaker_kind):
                        if meetings.is_overheard(minds):
                            meetings.note(base, i, SILENCE, SILENCE, 0)
                        continue
                    if not self.invent(minds, meetings, i):
                        return i, OUT_OF_ROOM
                said, word = self.speak(minds, meetings, i)
            # The next speaker, unless it takes part in this dialogue, can be choosing meanwhile.
            following, upcoming = meetings.speakers[i + 1], (-1, 0)
            is_free = following != speaker and following != hearer
            if is_free and not is_huge and inventories.size(following):
                upcoming = self.speak(minds, meetings, i + 1)

            caught = word
            if meetings.mishears(minds, base + i):
                if not inventories.reserve(hearer):
                    return i, OUT_OF_ROOM
                caught = self.confuse(meetings, base, i, word)
            heard = inventories.find(hearer, caught)
            if heard < inventories.size(hearer):
                meetings.won[i] = 1
                if self.beta == 1 or uniform(meetings.keys.learning, base + i) < self.beta:
                    if self.rewards_speaker and learns(speaker_kind):
                        inventories.learn(minds, speaker_kind, speaker, said, 1.0)
                    if self.rewards_hearer and learns(hearer_kind):
                        inventories.learn(minds, hearer_kind, hearer, heard, 1.0)
            elif inventories.reserve(hearer):
                if self.penalises_speaker and learns(speaker_kind):
                    inventories.learn(minds, speaker_kind, speaker, said, 0.0)
                if learns(hearer_kind):
                    inventories.adopt(minds, hearer_kind, hearer, caught)
            else:
                return i, OUT_OF_ROOM
            if meetings.is_overheard(minds):
                meetings.note(base, i, serials[word], serials[caught], 0)
            may_agree = not minds.keeps_weights and inventories.vocabulary.words() == one_each
            if may_agree and inventories.vocabulary.distinct() == meetings.topics:
                return i + 1, WORTH_A_CHECK
        return stretch.last, PLAYED

    def invent(self, minds: Minds, meetings: Meetings, i: int) -> bool:
        """Give speaker `i` a new word. False if there is no room for one."""
        kind, shelf = meetings.speaker_kind(minds, i), meetings.speakers[i]
        return self.in_use.invent(
            self.inventories, minds, kind, shelf, meetings.topic[i], meetings.is_noisy(minds)
        )

    def speak(self, minds: Minds, meetings: Meetings, i: int) -> tuple[int, int]:
        """The place of the word that speaker `i` chooses, and the word."""
        kind, speaker = meetings.speaker_kind(minds, i), meetings.speakers[i]
        said = self.inventories.choose(minds, kind, speaker, meetings.choices[i])
        return said, int(self.inventories.word(speaker, said))

    def confuse(self, meetings: Meetings, base: int, i: int, word: int) -> int:
        vocabulary = self.inventories.vocabulary
        vocabulary.distinct()
        key = random_bits(meetings.keys.confusion, base + i)
        return self.in_use.other_than(vocabulary, meetings.topic[i], word, key)

    def renew(self, minds: Minds, meetings: Meetings, robot: int, newcomer: int) -> None:
        for shelf in range(robot, len(self.inventories.shelves), meetings.population):
            self.inventories.clear(shelf)

    def verdict(self, minds: Minds, meetings: Meetings, now: int) -> int:
        inventories = self.inventories
        drops_words = self.beta > 0 and (self.rewards_speaker or self.rewards_hearer)
        has_synonyms = inventories.vocabulary.distinct() > meetings.topics
        if has_synonyms and not (drops_words or minds.keeps_weights):
            return STALLED
        for first in range(0, len(inventories.shelves), meetings.population):
            word = inventories.favourite(minds, first)
            for shelf in range(first, first + meetings.population):
                if word < 0 or inventories.favourite(minds, shelf) != word:
                    return OPEN
        if inventories.vocabulary.words() == len(inventories.shelves):
            return CONSENSUS
        expected = self.surveyor.take(inventories, self.in_use, minds, meetings, False)[0]
        return CONSENSUS if expected >= self.threshold else OPEN

    def tally(self, minds: Minds, meetings: Meetings, ledger: Ledger, number: int) -> None:
        row = ledger.rows[number]
        vocabulary = self.inventories.vocabulary
        row["words"] = vocabulary.words()
        row["distinct_words"] = vocabulary.distinct()
        row["peak_words"] = vocabulary.peak()
        row["synonymy"] = vocabulary.words() / len(self.inventories.shelves)
        row["expected_efficiency"] = row["agreement"] = np.nan

    def survey(self, minds: Minds, meetings: Meetings, row: np.void) -> None:
        row["expected_efficiency"], row["agreement"] = self.surveyor.take(
            self.inventories, self.in_use, minds, meetings, True
        )

    def survey_reads(self, meetings: Meetings) -> int:
        reads = self.inventories.vocabulary.words() + 4 * len(self.inventories.shelves)
        return reads * (1 + len(meetings.links.neighbours) // meetings.population)
