"""The stochastic grammars of a team that learns by reinforcement."""

from typing import NamedTuple

import numpy as np

from langgames.draws import fraction, random_bits, uniform
from langgames.games.grammar.survey import MEANT, PLAYED, PREFERRED, Portion
from langgames.games.grammar.syntax import MOST_STEPS, Draft, Syntax
from langgames.population.meetings import Meetings
from learning.compiler import apart
from learning.compiler.intrinsics import view
from learning.compiler.lanes import steady
from learning.minds import FROZEN, Minds
from learning.selection import share_among_best

_WHOLE = 1 - 1e-12  # a sum of chances, but for rounding


class Habits(NamedTuple):
    """Each robot has a weight for each production. Those of one nonterminal compete."""

    weights: np.ndarray
    naive: np.ndarray  # by group and production
    chances: np.ndarray  # working space: one robot's, as `ready` left them
    key: np.uint64  # for the rounding of lots

    def vector(self, syntax: Syntax, robot: int, nonterminal: int) -> np.ndarray:
        start = robot * len(self.chances) + int(syntax.first[nonterminal])
        return view(self.weights, start, syntax.options(nonterminal))

    def generate(
        self,
        syntax: Syntax,
        minds: Minds,
        kind: int,
        robot: int,
        bits: np.uint64,
        chosen: np.ndarray,
    ) -> Draft:
        draft = syntax.begin()
        while draft.nonterminal >= 0:
            weights = steady(self.vector(syntax, robot, draft.nonterminal))
            draft = syntax.expand(draft, minds.choose(kind, weights, fraction(bits)), chosen)
            bits = random_bits(bits, 1)
        return draft

    def learn(
        self, syntax: Syntax, minds: Minds, kind: int, robot: int, chosen: np.ndarray, reward: float
    ) -> None:
        """Update each production, once for each time that it was used."""
        step = 0
        while step < len(chosen):
            nonterminal = int(syntax.owners[chosen[step]])
            weights = self.vector(syntax, robot, nonterminal)
            minds.update(kind, weights, int(chosen[step]) - int(syntax.first[nonterminal]), reward)
            if minds.is_checked:
                minds.check(kind, weights)
            step += 1

    def renew(self, kind: int, robot: int) -> None:
        size = len(self.chances)
        for at in range(size):
            self.weights[robot * size + at] = self.naive[(kind & (FROZEN - 1)) * size + at]

    def mean_chances(
        self, syntax: Syntax, minds: Minds, meetings: Meetings, out: np.ndarray
    ) -> None:
        """Of the productions that have rivals, exploring aside."""
        out[:] = 0.0
        for robot in range(meetings.population):
            self.ready(syntax, minds, meetings, robot, MEANT)
            for at in range(len(out)):
                out[at] += self.chances[syntax.rivals[at]]
        for at in range(len(out)):
            out[at] /= meetings.population

    # What a survey asks.

    @apart
    def ready(self, syntax: Syntax, minds: Minds, meetings: Meetings, robot: int, how: int) -> None:
        for nonterminal in range(len(syntax.first) - 1):
            weights = self.vector(syntax, robot, nonterminal)
            out = view(self.chances, int(syntax.first[nonterminal]), len(weights))
            if how == PREFERRED:
                share_among_best(weights, out)
            else:
                minds.chances(meetings.kind(minds, robot), weights, out, how == PLAYED)

    @apart
    def portion(
        self, syntax: Syntax, robot: int, how: int, lot: int, lots: int, chosen: np.ndarray
    ) -> Portion:
        """The derivation that holds `lot`, where each choice shares out the lots by its chances.

        What does not divide evenly is rounded at random, so few lots are a fair sample.
        """
        draft, low, high, chance = syntax.begin(), 0, lots, 1.0
        key = random_bits(self.key, robot)
        while draft.nonterminal >= 0:
            first = int(syntax.first[draft.nonterminal])
            last = syntax.options(draft.nonterminal) - 1
            offset = uniform(key, low * MOST_STEPS + draft.choices)
            start, end, passed, choice = low, low, 0.0, -1
            while end <= lot:
                choice += 1
                passed += self.chances[first + choice]
                is_rest = choice == last or passed > _WHOLE
                start, end = end, high if is_rest else low + int((high - low) * passed + offset)
            low, high, chance = start, end, chance * self.chances[first + choice]
            draft = syntax.expand(draft, choice, chosen)
        return Portion(draft, high, chance)

    def sureness(
        self, syntax: Syntax, minds: Minds, meetings: Meetings, robot: int, chosen: np.ndarray
    ) -> float:
        """The chance that the robot makes these choices, exploring and all."""
        self.ready(syntax, minds, meetings, robot, PLAYED)
        chance = 1.0
        for step in range(len(chosen)):
            chance *= self.chances[chosen[step]]
        return chance
