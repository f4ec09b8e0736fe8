"""The grammar game as a Mesa model."""

import functools
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from langgames.games.engine import TEAM_MEASURES
from langgames.games.grammar import lexicons
from langgames.games.grammar.habits import Habits
from langgames.games.grammar.parameters import GrammarParameters
from langgames.games.grammar.rules import WHO, GrammarRules
from langgames.games.grammar.stalling import RESTLESS, Stalling
from langgames.games.grammar.team import SCENE_MEASURES, SceneGame, SceneRobot
from langgames.games.robot import ReadOnly
from langgames.games.roster import Roster
from learning import Greedy, Learner, Minimal, Proportional, RewardInaction
from learning.minds import FROZEN, Teacher

_built_in_weights = functools.lru_cache(maxsize=64)(lexicons.naive_weights)


class GrammarRobot(SceneRobot):
    """Its `lexicon` has {nonterminal: {body: weight}}, wherever there is a choice."""

    @property
    def teaches(self) -> bool:
        return isinstance(self.learner, Teacher)

    @property
    def pcfg(self) -> str:
        """The robot's chance of each production, exploring aside, in NLTK's notation."""
        setting, weights = self.model._setting, self._weights(self.model._stored_row(self))
        chances = np.ones(len(weights))
        for span in setting.choices.values():
            self.learner.selection.chances(weights[span], chances[span])
        return setting.pcfg(chances)

    def _weights(self, row: int) -> np.ndarray:
        habits = self.model._rules.habits
        return habits.weights.reshape(-1, len(habits.chances))[row]

    def _read_lexicon(self, row: int) -> dict:
        setting = self.model._setting
        table = setting.book.by_choice(self._weights(row).tolist())
        return ReadOnly({head: ReadOnly(table[head]) for head in setting.choices})


class GrammarGame(SceneGame):
    """Robots describe a scene with stochastic grammars, and agree on one syntax.

    For each situation every robot generates a sentence, the sentences are compared, and each robot
    reinforces the productions that it used. After Maravall, Mingo and de Lope (2015).
    """

    name: ClassVar = "grammar"
    Parameters: ClassVar = GrammarParameters
    robot_class: ClassVar = GrammarRobot
    panels: ClassVar = ("efficiency", "entropy")
    measures: ClassVar = (*TEAM_MEASURES, *SCENE_MEASURES)

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        weights = parameters.population * len(parameters.setting.book.productions)
        return super().footprint(parameters) + 8 * weights

    def _ample_limit(self) -> float:
        rounds = 20_000 + (300 * self._graph.depth**2 if self._graph else 0)
        return rounds * self.population * self.situations

    def _make_rules(self) -> GrammarRules:
        if self._setting.convention == []:
            self.notices += (
                "No one production for each nonterminal identifies every situation, so there is "
                "no consensus to reach.",
            )
        naive = self._naive(self._roster)
        return self._rules_around(naive[self._roster.kinds % FROZEN], naive, self._roster)

    def _naive(self, roster: Roster) -> np.ndarray:
        return np.array(
            [
                (_built_in_weights if one.is_built_in() else lexicons.naive_weights)(
                    self._setting, one
                )
                for one in roster.learners
            ]
        )

    def _regrouped(self, roster: Roster, sources: np.ndarray, given: Sequence) -> GrammarRules:
        naive, groups = self._naive(roster), roster.kinds % FROZEN
        weights, old = naive[groups], self._rules.habits.weights.reshape(-1, naive.shape[1])
        kept = (sources >= 0) & (sources < len(old))
        weights[kept] = old[sources[kept]]
        taught = np.flatnonzero(sources >= len(old))
        lessons, places = np.unique(
            (sources[taught] - len(old)) * FROZEN + groups[taught], return_inverse=True
        )
        rows = [
            lexicons.weights_from(
                given[number], self._setting, roster.learners[group], naive[group]
            )
            for number, group in zip(*divmod(lessons, FROZEN), strict=True)
        ]
        weights[taught] = np.reshape(rows, (-1, naive.shape[1]))[places]
        return self._rules_around(weights, naive, roster)

    def _rules_around(self, weights: np.ndarray, naive: np.ndarray, roster: Roster) -> GrammarRules:
        given, setting = self._present, self._setting
        teaching = sum(
            1 << group for group, one in enumerate(roster.learners) if isinstance(one, Teacher)
        )
        is_swayed = given.rewarded == "team" and not given.in_chorus
        rates = [] if is_swayed else list(map(self._freezing_rate, roster.learners))
        return GrammarRules(
            setting.syntax(),
            Habits(weights.ravel(), naive.ravel(), np.zeros(naive.shape[1]), self._keys.seating),
            *self._working_space(),
            Stalling.sized_for(
                rates if max(rates, default=RESTLESS) >= 0 else [],
                given.rewarded == "team",
                self.population,
                setting.book.derivations,
            ),
            WHO.index(given.rewarded),
            WHO.index(given.penalised),
            given.threshold,
            teaching,
            np.full(self.population * bool(teaching), -1, np.int32),
        )

    def _freezing_rate(self, learner: Learner) -> float:
        """As `Stalling` takes it."""
        given = self._present
        if type(learner) is Minimal and type(learner.selection) in (Proportional, Greedy):
            return 0.0
        if type(learner) is not RewardInaction or type(learner.selection) is not Proportional:
            return RESTLESS
        if learner.penalty and given.penalised != "nobody":
            return RESTLESS
        return learner.rate * {"one": 0.5, "nobody": 0}.get(given.rewarded, 1)

    def _connect(self) -> None:
        """Where a robot hears several teachers, it heeds the first."""
        if not self._rules.teaching:
            return
        tutors, graph = self._rules.tutors, self._graph
        arcs: Any = graph and (
            graph.arcs if self._present.in_chorus else (graph.arcs + graph.arcs.T).tocsr()
        )
        for teacher in np.flatnonzero(
            self._rules.teaching >> self._roster.kinds.astype(int) % FROZEN & 1
        )[::-1]:
            tutors[arcs[[teacher]].indices if graph else slice(None)] = teacher
