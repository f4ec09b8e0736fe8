"""Grammar consensus by evolution, as a Mesa model."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from langgames.games.engine import TEAM_MEASURES
from langgames.games.grammar import lexicons
from langgames.games.grammar.counts import Counts
from langgames.games.grammar.generations import EvolutionRules
from langgames.games.grammar.parameters import SceneParameters
from langgames.games.grammar.pools import CODON_VALUES, Pools
from langgames.games.grammar.syntax import ABANDONED
from langgames.games.grammar.team import SCENE_MEASURES, SceneGame, SceneRobot
from langgames.games.robot import ReadOnly
from langgames.games.roster import Roster
from langgames.measures import Measure
from learning import Learner
from learning.minds import Committed, Evolution
from learning.parameters import Count, ParameterError, Share

_CLEAR = 0.9  # the share from which a given production is the one that is meant
_UNUSED = ("learner", "pairing", "schedule", "threshold")


class EvolutionParameters(SceneParameters):
    model_config = ConfigDict(title="GrammarEvolution")

    learner: Learner = Field(default=Evolution())
    pool: Count = Field(default=8, ge=2, le=10**5, description="The chromosomes of each robot.")
    codons: Count = Field(default=16, ge=1, le=1024, description="The integers in a chromosome.")
    wraps: int = Field(
        default=2,
        ge=0,
        le=256,
        description="How often a chromosome may be read again from its start.",
    )
    tournament: int = Field(
        default=2,
        ge=1,
        le=100,
        description="The chromosomes drawn, of which the fittest is a parent.",
    )
    crossover: Share = Field(default=0.9, description="The chance that a child has two parents.")
    mutation: Share = Field(
        default=0.2, description="The chance that a child's codon is drawn anew."
    )

    @classmethod
    def parameter_names(cls) -> list[str]:
        return [name for name in super().parameter_names() if name not in _UNUSED]

    @field_validator("learner", mode="before")
    @classmethod
    def _choose_learner(cls, value: Any) -> Learner:
        if value not in (Evolution(), Evolution().describe(), Evolution.short_name()):
            raise _has_no_learner()
        return Evolution()

    @property
    def in_chorus(self) -> bool:
        return True

    def settled(self) -> Self:
        for name in self.changed().keys() & _UNUSED:
            raise ParameterError(
                f"The evolution model compares the team's best, and takes no {name}: leave it out."
            )
        settled = super().settled()
        if (needed := settled.setting.book.fewest_choices) > self.codons * (self.wraps + 1):
            raise ParameterError(
                f"The shortest sentence takes {needed} choices: raise codons or wraps."
            )
        return settled

    def settled_learner(self, learner: Learner) -> Learner:
        if type(learner) not in (Evolution, Committed):
            raise _has_no_learner()
        return learner

    def read_lexicon(self, value: Any, name: str, learners: Sequence[Learner]) -> np.ndarray:
        """The codons of a pool; −1 for those to be drawn at random."""
        if not isinstance(value, dict) or value.keys() != {"pool"}:
            genes = np.full((self.pool, self.codons), -1)
            choices = (
                self._choices(lexicons.read(value, name, self.setting, learners), name)
                if value != {}
                else []
            )
            genes[:, : len(choices)] = choices
            return genes
        rows = value["pool"]
        genes = np.array(list(rows.values()) if isinstance(rows, dict) else rows, object)
        if genes.shape != (self.pool, self.codons) or not all(
            isinstance(codon, int) and 0 <= codon < CODON_VALUES for codon in genes.flat
        ):
            raise ParameterError(
                f"{name} needs a pool of {self.pool:,} chromosomes, each of {self.codons:,} whole "
                f"numbers from 0 and below {CODON_VALUES:,}."
            )
        return genes.astype(int)

    def _choices(self, given: lexicons.Given, name: str) -> list[int]:
        """The codons for its likeliest productions, and for the first where it has none."""
        syntax, values, choices = self.setting.syntax(), np.nan_to_num(given.values), []
        draft, chosen = syntax.begin(), np.zeros(syntax.most_choices, int)
        while draft.nonterminal >= 0:
            own = values[slice(*syntax.first[draft.nonterminal :][:2])]
            if own.max() < _CLEAR * own.sum():
                raise ParameterError(
                    f"{name} leaves {list(self.setting.book.heads)[draft.nonterminal]} open, and a "
                    "chromosome is one derivation: give one production, or a robot.lexicon."
                )
            choices.append(int(own.argmax()))
            draft = syntax.expand(draft, choices[-1], chosen)
        if draft.nonterminal == ABANDONED:
            raise ParameterError(f"The productions of {name} expand without end: give others.")
        if len(choices) > self.codons:
            raise ParameterError(f"{name} takes {len(choices)} choices: raise codons to that.")
        return choices


def _has_no_learner() -> ParameterError:
    return ParameterError(
        "In the evolution model robots have no learner: leave it out, or use the grammar game."
    )


class EvolvingRobot(SceneRobot):
    """Its `lexicon` is {"pool": {number: codons}}, with its best chromosome as number 0."""

    def _read_lexicon(self, row: int) -> dict:
        pools = self.model._rules.pools
        genes = pools.genes.reshape(-1, pools.size, pools.codons)[row]
        return ReadOnly(pool=ReadOnly(enumerate(map(tuple, genes.tolist()))))


class GrammarEvolution(SceneGame):
    """Each robot evolves a pool of grammars, until the best of all agree.

    Grammatical evolution maps a chromosome to a derivation, whose fitness is its matches with the
    teammates' current best. A round is a generation. After Mingo and Aler (2018).
    """

    name: ClassVar = "grammar-evolution"
    Parameters: ClassVar = EvolutionParameters
    robot_class: ClassVar = EvolvingRobot
    panels: ClassVar = ("matches", "comprehension")
    too_large: ClassVar = "Lower the population, the pool or the codons."
    measures: ClassVar = (
        *TEAM_MEASURES,
        Measure(
            "matches", int, "Pairs of teammates whose best grammars match, over all situations."
        ),
        *SCENE_MEASURES,
    )

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        a_robot = 4 * parameters.pool * parameters.codons + 160 * parameters.situations
        return super().footprint(parameters) + parameters.population * a_robot

    def _default_limit(self, start: int = 0) -> int:
        rounds = 2000 + (10 * self._graph.depth**2 if self._graph else 0)
        return start + rounds * self.population * self.situations

    def _make_rules(self) -> EvolutionRules:
        if any(production.chance is not None for production in self._setting.book.productions):
            self.notices += (
                "The grammar's probabilities are not used: codons favour no production.",
            )
        shape = self.population, self._present.pool, self._present.codons
        return self._rules_around(
            self._generator().integers(CODON_VALUES, size=shape, dtype=np.int16)
        )

    def _regrouped(self, roster: Roster, sources: np.ndarray, given: Sequence) -> EvolutionRules:
        shape = self._present.pool, self._present.codons
        draws = self._fresh_draws(roster, shape[0] * shape[1])
        genes = (draws * CODON_VALUES).astype(np.int16).reshape(-1, *shape)
        old = self._rules.pools.genes.reshape(-1, *genes.shape[1:])
        known = np.concatenate([old, np.reshape(given, (-1, *genes.shape[1:])).astype(np.int16)])[
            sources
        ]
        return self._rules_around(
            np.where((sources >= 0)[:, None, None] & (known >= 0), known, genes)
        )

    def _rules_around(self, genes: np.ndarray) -> EvolutionRules:
        given, size = self._present, self.population
        pools = Pools(
            genes.ravel(),
            *(
                given.pool,
                given.codons,
                given.wraps,
                given.tournament,
                given.crossover,
                given.mutation,
            ),
            np.zeros(given.pool),
            np.zeros(genes[0].size, np.int16),
        )
        fans = Counts.with_room(min(2 * size, self._setting.book.derivations) * self.situations)
        bests, nobody = np.zeros(size * self.situations, np.int64), np.zeros(0, np.int64)
        space = self._working_space(given.pool)
        return EvolutionRules(
            self._setting.syntax(), pools, *space, bests, fans, nobody, nobody, np.zeros(0), 0
        )

    def _connect(self) -> None:
        rules = self._rules._replace(dialogues=self._meetings.links.pairs)
        if self._graph:
            arcs = self._graph.arcs.T.tocsr()
            rules = rules._replace(
                offsets=arcs.indptr.astype(np.int64),
                heard=arcs.indices.astype(np.int64),
                weights=arcs.data / arcs.data.min(),
                dialogues=self._graph.edges,
            )
        self._rules = rules
