"""The naming game as a Mesa model."""

import math
from typing import Any, ClassVar

import numpy as np
from pydantic import ConfigDict, Field

from langgames.games import pool
from langgames.games.inventories import FORGOTTEN
from langgames.games.naming.rules import NamingRules
from langgames.games.naming.survey import Survey
from langgames.games.parameters import Role, TeamParameters
from langgames.games.robot import ReadOnly, Robot
from langgames.games.spelling import spell
from langgames.games.team import TEAM_MEASURES, TeamGame
from langgames.measures import Measure
from langgames.population.meetings import BATCH, LOOKAHEAD
from learning import DeltaRule, Learner, Minimal, RewardInaction, RothErev
from learning.parameters import Count, ParameterError, Share

MOST_INVENTORIES = 10**9

# Only inhibition removes invented synonyms, so these learners need more of it here.
LEARNER_DEFAULTS: dict[type[Learner], tuple[str, float]] = {
    RothErev: ("inhibition", 0.5),
    DeltaRule: ("inhibition", 0.5),
    RewardInaction: ("rate", 0.5),
}


class NamingParameters(TeamParameters):
    model_config = ConfigDict(title="NamingGame")

    learner: Learner = Field(default=Minimal(), description="How each robot learns and chooses.")
    objects: Count = Field(default=1, ge=1, le=10**8, description="How many objects need a name.")
    beta: Share = Field(
        default=1.0, description="The chance that a success is learned from at all."
    )
    rewarded: Role = Field(default="both", description="Who learns from a success.")
    penalised: Role = Field(
        default="both",
        description="Who learns from a failure. Only the speaker holds the word that failed.",
    )
    forget_below: float = Field(
        default=1e-6,
        ge=0,
        lt=1,
        description="A word is forgotten below this share of its best rival's weight.",
    )

    def settled_learner(self) -> Learner:
        learner = self.learner
        if not learner.keeps_weights:
            return learner
        for family, (name, value) in LEARNER_DEFAULTS.items():
            if isinstance(learner, family) and name not in learner.model_fields_set:
                is_inherited = getattr(learner, name) == family.model_fields[name].default
                learner = learner.replace(**{name: value}) if is_inherited else learner
        if learner.starting_weight <= FORGOTTEN:
            raise ParameterError(
                f"{learner.title()} starts words at weight {learner.starting_weight:g}, where "
                f"they are forgotten: set initial above {FORGOTTEN:g}."
            )
        return learner


class NamingRobot(Robot):
    """A robot of the naming game."""

    @property
    def lexicon(self) -> dict[int, dict[str, float]]:
        """For each object, the robot's words and their weights, the strongest first."""
        return ReadOnly({topic: self._inventory(topic) for topic in range(self.model.objects)})

    @property
    def words(self) -> int:
        """How many words the robot holds, for all objects."""
        shelves = self.model._rules.inventories.shelves
        return int(shelves["size"][self.index :: self.model.population].sum())

    def _inventory(self, topic: int) -> dict[str, float]:
        game = self.model
        held, shelf = game._rules.inventories, topic * game.population + self.index
        serials = held.vocabulary.serials[held.words_of(shelf)].tolist()
        weights = held.weights_of(shelf).tolist() or [1.0] * len(serials)
        key = int(game._meetings.keys.spelling)
        ranked = sorted(zip(serials, weights, strict=True), key=lambda entry: -entry[1])
        return ReadOnly({spell(serial, key): weight for serial, weight in ranked})

    def __repr__(self) -> str:
        return f"<Robot {self.node}: {self.lexicon}>"


class NamingGame(TeamGame):
    """Robots invent names for objects, and agree on one for each.

    The speaker says one of its words for the topic, inventing one if it has none. If the hearer
    holds that word, both are rewarded. Otherwise the speaker is penalised and the hearer adopts
    it. With `Minimal` this is the game of Baronchelli et al. (2006), with `LateralInhibition`
    that of Loetzsch (2015).
    """

    name: ClassVar = "naming"
    Parameters: ClassVar = NamingParameters
    robot_class: ClassVar = NamingRobot
    headline: ClassVar = ("consensus_time", "peak_words")
    panels: ClassVar = ("words", "distinct_words", "efficiency")
    measures: ClassVar = (
        *TEAM_MEASURES,
        Measure("words", int, "Words held by the whole team."),
        Measure("distinct_words", int, "Different words."),
        Measure("peak_words", int, "The highest `words` so far, after any dialogue."),
        Measure("synonymy", float, "Words that a robot holds for an object, on average."),
    )

    objects: int

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        count = parameters.population * parameters.objects
        if count > MOST_INVENTORIES:
            raise ParameterError(
                f"population × objects is {count:,}, above the limit of {MOST_INVENTORIES:,}: "
                "lower one of them."
            )
        return super().footprint(parameters) + _plan(parameters).footprint()

    @classmethod
    def effort(cls, parameters: Any) -> float:
        start_up = 20_000  # building a game takes as long as this many interactions
        usual = 2 * parameters.population**1.5 * parameters.objects
        return start_up + min(usual, parameters.limit or usual)

    def _topics(self) -> int:
        return self.objects

    def _ample_limit(self) -> float:
        given, size = self.parameters, self.population
        is_slow = self.learner.keeps_weights or given.rewarded != "both" or given.beta < 1
        if self.graph:  # borders between dialects wander, so long networks take longest
            limit = max(30 * size**2, 12 * size * self.graph.depth**2) * (30 if is_slow else 1)
        else:
            limit = 100 * size**1.5 * (10 if is_slow else 1)
        return limit * self.objects * (1 + math.log10(self.objects))  # the last object decides

    def _make_rules(self) -> NamingRules:
        given = self.parameters
        plan = _plan(given)
        held = plan.empty(given.forget_below)
        return NamingRules(
            held,
            Survey.sized_for(held),
            given.beta,
            rewards_speaker=given.rewarded in ("both", "speaker"),
            rewards_hearer=given.rewarded in ("both", "hearer"),
            penalises_speaker=given.penalised in ("both", "speaker"),
            threshold=given.threshold,
            guesses=np.zeros((BATCH + LOOKAHEAD) * plan.outgrows_cache(), np.int64),
        )

    def _make_room(self) -> None:
        held = pool.with_room(self._rules.inventories)
        self._rules = self._rules._replace(inventories=held, surveyor=Survey.sized_for(held))

    def _checks_on_grid(self) -> bool:
        given = self.parameters
        return self.learner.keeps_weights or given.beta == 0 or given.rewarded == "nobody"


def _plan(parameters: Any) -> pool.Plan:
    """Inventories peak near 0.35 √N words in the minimal game, and higher where weights linger."""
    count, weighted = parameters.population * parameters.objects, parameters.learner.keeps_weights
    met = parameters.network.degree if parameters.network else parameters.population
    crowd = math.sqrt(met) * (1.1 if weighted else 0.35)
    return pool.Plan(count, min(crowd, 2 * (parameters.limit or math.inf) / count), weighted)
