"""The action game's parameters, and the worlds that it refuses."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

from pydantic import ConfigDict, Field

from langgames.games.action.repertoire import Repertoire, held_out_of, repertoire_of
from langgames.games.mix import Mix
from langgames.games.naming import lexicons
from langgames.games.naming.game import with_word_defaults
from langgames.games.parameters import Role, TeamParameters, team_size
from learning import LateralInhibition, Learner
from learning.parameters import Count, ParameterError, Share, unknown

MOST_TARGETS = 1000  # of things, and of places
MOST_CELLS = 10**9


class ActionParameters(TeamParameters):
    model_config = ConfigDict(title="ActionGame")
    usual_population: ClassVar = 10
    spreads_by_hearing: ClassVar = True

    population: Count | None = team_size(usual_population)
    learner: Learner | Mix = Field(
        default=LateralInhibition(), description="How each robot learns and chooses its words."
    )
    postures: Count = Field(default=4, ge=0, le=200, description="Postures, such as a raised arm.")
    things: Count = Field(
        default=3, ge=0, le=MOST_TARGETS, description="Things to go to, point at and pick up."
    )
    places: Count = Field(
        default=3, ge=0, le=MOST_TARGETS, description="Places to go to and point at."
    )
    width: Count | None = Field(
        default=None,
        ge=1,
        le=MOST_CELLS,
        description="Of the grid, in cells. By default, roomy enough.",
    )
    height: Count | None = Field(default=None, ge=1, le=MOST_CELLS, description="Likewise.")
    mirror: bool = Field(
        default=True, description="Robots first try their motor commands at a mirror."
    )
    perceptual_noise: Share = Field(
        default=0.02, description="The chance that an action is seen as another."
    )
    utterance: Literal["verb-noun", "whole"] = Field(
        default="verb-noun", description="A verb and any noun, or one word for each command."
    )
    held_out: Share = Field(
        default=0.2, description="The share of verb and noun combinations never practised."
    )
    rewarded: Role = Field(default="both", description="Whose words learn from a success.")
    penalised: Role = Field(default="both", description="Whose words learn from a failure.")
    forget_below: float = Field(
        default=1e-6,
        ge=0,
        lt=1,
        description="A word is forgotten below this share of its best rival's weight.",
    )

    _first_things: int | None = None  # those added later are all practised

    @property
    def repertoire(self) -> Repertoire:
        things = self.things if self._first_things is None else self._first_things
        held_out = held_out_of(self.places, things, self.held_out)
        return repertoire_of(
            self.postures, self.places, self.things, self.utterance == "whole", held_out
        )

    def settled(self) -> Self:
        if not (self.postures or self.things or self.places):
            raise ParameterError(
                "This world has no possible action: raise postures, things or places above 0."
            )
        settled = super().settled()
        settled._first_things = self.things
        settled.grid_size()
        held_out_of(self.places, self.things, self.held_out)  # refuses too large a share
        return settled.with_lexicons_checked()

    def settled_learner(self, learner: Learner) -> Learner:
        return with_word_defaults(learner)

    def grid_size(self) -> tuple[int, int]:
        """The width and the height. Raises `ParameterError` unless they have room for all."""
        assert self.population
        needed = self.population + self.things + self.places
        width = self.width or math.ceil(3 * needed / (self.height or math.sqrt(3 * needed)))
        height = self.height or (math.ceil(3 * needed / width) if self.width else width)
        if self.things > MOST_TARGETS:
            raise ParameterError(
                f"A world has things up to a limit of {MOST_TARGETS:,}, not {self.things:,}."
            )
        if width * height > MOST_CELLS:
            raise ParameterError(
                f"width × height is above the limit of {MOST_CELLS:,} cells: lower one."
            )
        if width * height < needed:
            raise ParameterError(
                f"A world of width {width:,} and height {height:,} cannot hold {self.population:,} "
                f"robots, {self.things:,} things and {self.places:,} places, which need a cell "
                "each: raise width or height."
            )
        return width, height

    def read_lexicon(self, value: Any, name: str, learners: Sequence[Learner]) -> lexicons.Lexicon:
        """From a word for each meaning, or from {meaning: a word, words, or {word: weight}}."""
        meanings = self.repertoire.meanings
        value = lexicons.as_words(value)
        if isinstance(value, list) and len(value) != len(meanings):
            raise ParameterError(
                f"{name} has {len(value):,} words for {len(meanings):,} meanings: give one for "
                f"each of {', '.join(meanings):.200}, or {{meaning: word}}."
            )
        if not isinstance(value, list | dict):
            raise ParameterError(f"{name} cannot be {value!r:.60}: give {{meaning: word}}.")
        if isinstance(value, dict):
            numbers = {meaning: number for number, meaning in enumerate(meanings)}
            for stranger in value.keys() - numbers.keys():
                raise unknown(f"meaning in {name}", stranger, meanings[:40])
            value = {numbers[meaning]: words for meaning, words in value.items()}
        return lexicons.read(
            value, name, len(meanings), any(learner.keeps_weights for learner in learners)
        )
