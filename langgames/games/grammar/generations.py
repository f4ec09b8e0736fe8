"""A round of the evolution model: the team compares its best grammars, and each pool breeds."""

from typing import NamedTuple

import numpy as np

from langgames.draws import random_bits
from langgames.games.grammar.chorus import Chorus, as_heard, slips_in
from langgames.games.grammar.counts import Counts
from langgames.games.grammar.pools import Pools
from langgames.games.grammar.survey import MEANT, Survey, tally
from langgames.games.grammar.syntax import FAILED, Syntax
from langgames.games.ledger import CONSENSUS, OPEN, Ledger
from langgames.games.rounds import PLAYED, Stretch
from langgames.population.meetings import Meetings
from learning.compiler import apart
from learning.minds import Minds, learns

_TIE_BREAK = 1e-7  # for each situation identified: less than any match


class EvolutionRules(NamedTuple):
    syntax: Syntax
    pools: Pools
    chorus: Chorus
    surveyor: Survey
    bests: np.ndarray  # by robot and situation: its best's sentence, as the team heard it
    fans: Counts  # how many of the teammates have each of those
    offsets: np.ndarray  # on a network: robot i hears `heard[offsets[i]:offsets[i + 1]]`,
    heard: np.ndarray
    weights: np.ndarray  # each by this weight
    dialogues: int  # in the comparison of one situation

    def prepare(self, meetings: Meetings, count: int) -> None:
        pass

    @apart
    def play(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        """Robots evolve one after another. All at once, two equal camps would swap for ever."""
        syntax, base = self.syntax, stretch.base
        for i in range(stretch.first, stretch.last):
            robot, situation = int(meetings.speakers[i]), int(meetings.topic[i])
            if robot == 0:
                self.chorus.compare(syntax, self.pools, minds, meetings, situation, base + i)
            self.chorus.book(syntax, minds, meetings, base, i)
            if situation < meetings.topics - 1:
                continue
            start = base + i - robot - situation * meetings.population
            if robot == 0:
                self.fans.clear()
                for other in range(meetings.population):
                    self.announce(minds, meetings, other, start)
            if learns(meetings.speaker_kind(minds, i)):
                self.weigh_pool(meetings, robot)
                self.pools.breed(robot, random_bits(meetings.keys.learning, base + i))
                self.announce(minds, meetings, robot, start)
        return stretch.last, PLAYED

    @apart
    def announce(self, minds: Minds, meetings: Meetings, robot: int, start: int) -> None:
        """Make a robot's best known, with the mishearing of the round that began at `start`."""
        draft = self.pools.decode(self.syntax, robot, 0, self.surveyor.chosen)
        for situation in range(meetings.topics):
            slips = slips_in(
                draft, minds, meetings, start + situation * meetings.population + robot
            )
            self.bests[robot * meetings.topics + situation] = as_heard(
                self.syntax, draft, situation, slips
            )
        if meetings.links.well_mixed():
            self.add_fan(meetings, robot, 1.0)

    def add_fan(self, meetings: Meetings, robot: int, weight: float) -> None:
        for at in range(robot * meetings.topics, (robot + 1) * meetings.topics):
            if self.bests[at] != FAILED:
                self.fans.add(self.bests[at], weight)

    @apart
    def weigh_pool(self, meetings: Meetings, robot: int) -> None:
        """A chromosome's fitness is its matches with the teammates' best, in all situations."""
        syntax = self.syntax
        if meetings.links.well_mixed():
            self.add_fan(meetings, robot, -1.0)
        else:
            self.fans.clear()
            for arc in range(self.offsets[robot], self.offsets[robot + 1]):
                self.add_fan(meetings, int(self.heard[arc]), self.weights[arc])
        for number in range(self.pools.size):
            draft, fitness = self.pools.decode(syntax, robot, number, self.surveyor.chosen), 0.0
            for situation in range(meetings.topics):
                if syntax.identifies(draft, situation):
                    fitness += self.fans.of(syntax.fingerprint(draft, situation)) + _TIE_BREAK
            self.pools.fitness[number] = fitness

    def renew(self, minds: Minds, meetings: Meetings, robot: int, newcomer: int) -> None:
        self.pools.renew(robot, random_bits(meetings.keys.start, newcomer))

    # Measures.

    def verdict(self, minds: Minds, meetings: Meetings, now: int) -> int:
        has_agreed = self.surveyor.has_agreed(self.syntax, self.pools, minds, meetings, 1.0)
        return CONSENSUS if has_agreed else OPEN

    def tally(self, minds: Minds, meetings: Meetings, ledger: Ledger, number: int) -> None:
        row, details = ledger.rows[number], ledger.details_of(number)
        share = self.surveyor.expected(self.syntax, self.pools, minds, meetings, MEANT)
        row["matches"] = int(share * self.dialogues * meetings.topics + 0.5)
        self.pools.shares(self.syntax, meetings.population, self.surveyor.chosen, details)
        tally(row, details)

    def survey(self, minds: Minds, meetings: Meetings, row: np.void) -> None:
        self.surveyor.take(self.syntax, self.pools, minds, meetings, row)

    def survey_reads(self, meetings: Meetings) -> int:
        return self.surveyor.cost(meetings) // 100  # breeding makes an interaction that much slower
