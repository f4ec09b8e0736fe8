"""How a team compares its sentences, and learns from them by reinforcement."""

from typing import NamedTuple

import numpy as np

from langgames.draws import uniform
from langgames.games.grammar.chorus import Chorus
from langgames.games.grammar.habits import Habits
from langgames.games.grammar.stalling import Stalling
from langgames.games.grammar.survey import Survey, tally
from langgames.games.grammar.syntax import FAILED, Syntax
from langgames.games.ledger import CONSENSUS, OPEN, STALLED, Ledger
from langgames.games.rounds import PLAYED, Stretch
from langgames.population.meetings import Meetings
from learning.compiler import apart
from learning.minds import FROZEN, Minds, learns

WHO = ("both", "one", "team", "nobody")
BOTH, ONE, TEAM, NOBODY = range(4)

_STALL_SPACING = 16  # checks of consensus for each of stalling, which reads every robot


class GrammarRules(NamedTuple):
    syntax: Syntax
    habits: Habits
    chorus: Chorus
    surveyor: Survey
    stalling: Stalling
    rewarded: int
    penalised: int
    threshold: float
    teaching: int  # a bit for each group of teachers
    tutors: np.ndarray  # by robot, if there are teachers: the one that it hears, or −1

    def prepare(self, meetings: Meetings, count: int) -> None:
        pass

    def play(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        if meetings.in_chorus():
            self.play_together(minds, meetings, stretch)
        else:
            self.play_in_pairs(minds, meetings, stretch)
        return stretch.last, PLAYED

    @apart
    def play_together(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> None:
        """A situation's sentences are all made at its first entry. Robots then learn in turn."""
        syntax, chorus, base = self.syntax, self.chorus, stretch.base
        for i in range(stretch.first, stretch.last):
            robot = int(meetings.speakers[i])
            if robot == 0:
                chorus.compare(
                    syntax, self.habits, minds, meetings, int(meetings.topic[i]), base + i
                )
            reward = chorus.book(syntax, minds, meetings, base, i)
            kind = meetings.speaker_kind(minds, i)
            reward = chorus.efficiency[0] if self.rewarded == TEAM else reward
            who = self.rewarded if reward > 0 else self.penalised if reward == 0 else NOBODY
            if (
                who == BOTH
                or (who == ONE and self.is_first(meetings, base + i))
                or (who == TEAM and (reward > 0 or chorus.efficiency[0] == 0))
            ) and learns(kind):
                self.habits.learn(
                    syntax, minds, kind, robot, chorus.derivation(syntax, robot), reward
                )
            if minds.is_eventful and self.teaching and self.tutors[robot] >= 0:
                self.correct(minds, meetings, robot, robot, int(self.tutors[robot]))

    @apart
    def play_in_pairs(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> None:
        syntax, chorus, base = self.syntax, self.chorus, stretch.base
        for i in range(stretch.first, stretch.last):
            pair = (int(meetings.speakers[i]), int(meetings.hearers[i]))
            situation = int(meetings.topic[i])
            for seat in range(2):
                chorus.say(
                    syntax,
                    self.habits,
                    minds,
                    meetings,
                    seat,
                    pair[seat],
                    situation,
                    2 * (base + i) + seat,
                )
            meetings.won[i] = chorus.sentences[0] == chorus.sentences[1] != FAILED
            reward = float(meetings.won[i])
            who = self.rewarded if reward > 0 else self.penalised
            spared = int(self.is_first(meetings, base + i)) if who == ONE else -1
            for seat in range(0 if who == NOBODY else 2):
                kind = meetings.kind(minds, pair[seat])
                if seat != spared and learns(kind):
                    self.habits.learn(
                        syntax, minds, kind, pair[seat], chorus.derivation(syntax, seat), reward
                    )
            if who == TEAM:
                overheard = int(self.is_first(meetings, base + i))
                for robot in range(meetings.population):
                    if robot not in pair:
                        self.take_up(minds, meetings, robot, overheard, reward)
            for seat in range(2 if minds.is_eventful and self.teaching else 0):
                if self.teaching >> (meetings.kind(minds, pair[seat]) & (FROZEN - 1)) & 1:
                    self.correct(minds, meetings, pair[1 - seat], 1 - seat, seat)
            if meetings.is_overheard(minds):
                chorus.note(syntax, meetings, base, i, 0, 1, reward)

    def is_first(self, meetings: Meetings, interaction: int) -> bool:
        return uniform(meetings.keys.start, interaction) < 0.5

    def correct(
        self, minds: Minds, meetings: Meetings, robot: int, seat: int, teacher: int
    ) -> None:
        """After a mismatch, a robot reinforces the productions in the teacher's seat."""
        taught = self.chorus.sentences[teacher]
        if taught != FAILED and taught != self.chorus.sentences[seat]:
            self.take_up(minds, meetings, robot, teacher, 1.0)

    @apart
    def take_up(
        self, minds: Minds, meetings: Meetings, robot: int, seat: int, reward: float
    ) -> None:
        """Learn from another's sentence as from one's own."""
        kind, chosen = meetings.kind(minds, robot), self.chorus.derivation(self.syntax, seat)
        if learns(kind):
            self.habits.learn(self.syntax, minds, kind, robot, chosen, reward)

    def renew(self, minds: Minds, meetings: Meetings, robot: int, newcomer: int) -> None:
        self.habits.renew(meetings.kind(minds, robot), robot)

    # Measures.

    def verdict(self, minds: Minds, meetings: Meetings, now: int) -> int:
        syntax, habits, surveyor = self.syntax, self.habits, self.surveyor
        if surveyor.has_agreed(syntax, habits, minds, meetings, self.threshold):
            return CONSENSUS
        played = now - meetings.origin
        is_due = (
            played >= 40 * meetings.population
            and uniform(meetings.keys.spelling, now) * _STALL_SPACING < 1
        )
        if (
            is_due
            and len(self.stalling.rates)
            and self.stalling.is_stuck(syntax, habits, surveyor, minds, meetings, self.tutors)
        ):
            return STALLED
        return OPEN

    def tally(self, minds: Minds, meetings: Meetings, ledger: Ledger, number: int) -> None:
        row, details = ledger.rows[number], ledger.details_of(number)
        self.habits.mean_chances(self.syntax, minds, meetings, details)
        tally(row, details)

    def survey(self, minds: Minds, meetings: Meetings, row: np.void) -> None:
        self.surveyor.take(self.syntax, self.habits, minds, meetings, row)

    def survey_reads(self, meetings: Meetings) -> int:
        return self.surveyor.cost(meetings)
