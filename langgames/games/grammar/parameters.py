"""The parameters of the two models of grammar consensus."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from langgames.games.grammar import lexicons
from langgames.games.grammar.notation import SHIPPED, Grammar, as_grammar
from langgames.games.grammar.scene import Scene
from langgames.games.grammar.scene_tables import as_scene
from langgames.games.grammar.setting import MOST_SITUATIONS, Setting, setting_of
from langgames.games.mix import Mix
from langgames.games.parameters import FixedMembers, TeamParameters, plain_copy, team_size
from learning import Learner, RewardInaction
from learning.minds import Teacher
from learning.parameters import Count, ParameterError

Who = Literal["both", "one", "team", "nobody"]


class SceneParameters(TeamParameters):
    reading_files: ClassVar = frozenset(
        {"network", "grammar", "scene", "teacher", "convention", "language"}
    )
    usual_population: ClassVar = 10

    population: Count | None = team_size(usual_population)
    schedule: Literal["random", "all-pairs"] | None = Field(  # type: ignore[assignment]
        default=None,
        description="In pairs, a round is `population` random ones, or all neighbours on every "
        "situation. By default the latter, unless there is a pairing or weights.",
    )
    grammar: Grammar = Field(
        default=SHIPPED[0],  # type: ignore[assignment]
        description=f"Text or a file in NLTK's notation, or one of {', '.join(SHIPPED)}.",
    )
    scene: Scene | None = Field(
        default=None,
        description="A table or CSV file of objects, with x, y, name and any attributes. "
        "By default one is drawn.",
    )
    situations: Count | None = Field(
        default=None,
        ge=1,
        le=MOST_SITUATIONS,
        description="How many the team describes. By default 4, or all of your own scene.",
    )
    scene_seed: int = Field(default=0, ge=0, description="Draws the scene, and its situations.")

    @field_validator("grammar", mode="before")
    @classmethod
    def _read_grammar(cls, value: Any) -> Grammar:
        return as_grammar(value)

    @field_validator("scene", mode="before")
    @classmethod
    def _read_scene(cls, value: Any) -> Scene | None:
        return as_scene(value)

    @field_validator("convention", "language", mode="before")
    @classmethod
    def _read_file(cls, value: Any, info: ValidationInfo) -> Any:
        return lexicons.as_text(value, str(info.field_name))

    @property
    def setting(self) -> Setting:
        assert self.situations
        if self.situations > MOST_SITUATIONS:
            raise ParameterError(
                f"{self.situations:,} situations are above the limit of {MOST_SITUATIONS:,}: "
                "give fewer as situations."
            )
        return setting_of(self.grammar, self.scene, self.situations, self.scene_seed)

    @property
    def spreads_by_hearing(self) -> bool:  # type: ignore[override]
        return self.in_chorus

    def settled(self) -> Self:
        situations = self.situations or (len(self.scene.situations) if self.scene else 4)
        settled = TeamParameters.settled(self.model_copy(update={"situations": situations}))
        _ = settled.setting  # refuses a grammar that does not suit the scene
        return settled.with_lexicons_checked()


class GrammarParameters(SceneParameters):
    model_config = ConfigDict(title="GrammarGame")

    learner: Learner | Mix = Field(
        default=RewardInaction(), description="How each robot learns and chooses."
    )
    comparison: Literal["team", "pairs"] | None = Field(
        default=None,
        description="Each robot against the rest, or two at a time. By default the team, unless "
        "there is a schedule or a pairing.",
    )
    rewarded: Who = Field(default="both", description="Who learns from a match.")
    penalised: Who = Field(default="both", description="Who learns from a mismatch.")
    teacher: bool | str | dict | list = Field(
        default=False,
        description="A member with a frozen grammar: its productions, a file, or true "
        "for the first that will do.",
    )

    @field_validator("teacher", mode="before")
    @classmethod
    def _read_teacher(cls, value: Any) -> Any:
        if value is None or (isinstance(value, str) and value.lower() in ("true", "false")):
            return str(value).lower() == "true"
        return plain_copy(lexicons.as_text(value, "teacher"))

    @property
    def in_chorus(self) -> bool:
        return self.comparison == "team"

    def settled(self) -> Self:
        has_pairing = "pairing" in self.model_fields_set
        comparison = self.comparison or ("pairs" if self.schedule or has_pairing else "team")
        schedule = None
        if comparison == "pairs":
            schedule = self.schedule or ("random" if has_pairing or self.weighted else "all-pairs")
        elif self.schedule == "random" or self.pairing != "speaker":
            unused = "random schedule" if self.schedule else "pairing"
            raise ParameterError(
                f"The team comparison hears every robot at once, and has no use for a {unused}: "
                "leave it out, or use comparison='pairs'."
            )
        settled = SceneParameters.settled(
            self.model_copy(update={"comparison": comparison, "schedule": schedule})
        )
        if not isinstance(self.teacher, bool):
            weights = settled.read_lexicon(self.teacher, "teacher", [Teacher()]).values
            book = settled.setting.book
            usable = [book.productions[place] for place in np.flatnonzero(weights != 0)]
            settled.setting.check_identifiable(usable, "the teacher", 1)
        return settled

    def read_lexicon(self, value: Any, name: str, learners: Sequence[Learner]) -> lexicons.Given:
        return lexicons.read(value, name, self.setting, learners)

    def fixed_members(self, population: int) -> list[FixedMembers]:
        teachers = [] if self.teacher is False else [FixedMembers(Teacher(), 1, "teacher")]
        return super().fixed_members(population) + teachers
