"""What the two models of grammar consensus share: a team that describes a scene."""

from typing import Any, ClassVar

import numpy as np

from langgames.games.engine import LINES_A_CALL
from langgames.games.grammar import chorus
from langgames.games.grammar.emerged import Language
from langgames.games.grammar.scene import Scene
from langgames.games.grammar.setting import Setting
from langgames.games.grammar.survey import Survey
from langgames.games.grammar.wording import GrammarWording, Phrasebook
from langgames.games.robot import Robot
from langgames.games.team import TeamGame
from langgames.measures import Measure
from learning import ParameterError

SCENE_MEASURES = (
    Measure(
        "comprehension",
        float,
        "The share of teammates' sentences that a robot parses back to the right situation.",
    ),
    Measure("identification", float, "The chance that a sentence identifies its situation."),
    Measure("sentence_length", float, "Words in a sentence, on average."),
    Measure(
        "entropy",
        float,
        "Bits in the team's mean chances of the productions, over all nonterminals.",
    ),
    Measure("dialects", float, "Different sets of sentences that robots prefer."),
)


class SceneRobot(Robot):
    @property
    def expressions(self) -> dict[int, Any]:
        """The sentence that the robot prefers for each situation, or None where several tie."""
        game, row = self.model, self.index
        game._current()
        setting, survey = game._setting, game._rules.surveyor
        chosen = survey.favourites.reshape(len(survey.dialects), -1)[row]
        template = setting.template(chosen) if survey.dialects[row] else None
        return {number: setting.sentence(template, number) for number in range(game.situations)}


class SceneGame(TeamGame):
    levels: ClassVar = ("efficiency", "agreement", "comprehension")
    texts: ClassVar = {"grammar.pcfg": "pcfg"}
    too_large: ClassVar = "Lower the population, the situations or the grammar's size."

    _line: ClassVar = chorus.LINE
    _requested: ClassVar = TeamGame._requested | {"scene"}

    situations: int

    @property
    def scene(self) -> Scene:
        """The objects that the team sees."""
        return self._setting.scene

    @property
    def emerged(self) -> Language:
        """The team's grammar as it stands."""
        final, survey, recorded = self._current(), self._rules.surveyor, self._collector.model_vars
        earlier = len(recorded["interactions"]) - (
            recorded["interactions"][-1:] == [self.interactions]
        )
        return Language(
            self._setting,
            {
                name: [*recorded[name][:earlier], final[name]]
                for name in ("interactions", *self._detail_columns)
            },
            final,
            self._roster.nodes,
            survey.dialects.copy(),
            survey.favourites.reshape(len(survey.dialects), -1).copy(),
            survey.used.copy(),
            survey.sureness.mean(),
            self._agrees_now(),
        )

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        book = parameters.setting.book
        a_robot = (
            200
            + 4 * book.most_choices
            + 64 * parameters.situations * min(book.derivations // parameters.population, 8)
        )
        return super().footprint(parameters) + parameters.population * a_robot

    @classmethod
    def effort(cls, parameters: Any) -> float:
        usual = 100 * parameters.population * parameters.situations
        return 20_000 + min(usual, parameters.limit or usual)

    @property
    def _setting(self) -> Setting:
        return self._present.setting

    def _set_up(self) -> None:
        self._phrasebook = Phrasebook()
        super()._set_up()
        self.notices += self._setting.book.notices
        if self._graph and self._present.in_chorus and self._graph.is_directed:
            for deaf in np.setdiff1d(np.arange(self.population), self._graph.neighbours)[:1]:
                self.notices += (
                    f"{self._graph}: No arrow leads to {self._graph.nodes[deaf]!r}, "
                    "so it hears nobody.",
                )

    def _topics(self) -> int:
        return self.situations

    def _details(self) -> tuple[str, ...]:
        return self._setting.columns

    def _working_space(self, pool: int = 0) -> tuple[chorus.Chorus, Survey]:
        given, book = self._present, self._setting.book
        seats, width = self.population if given.in_chorus else 2, book.most_choices
        return (
            chorus.Chorus.seated(
                seats, width, book.derivations, given.weighted, LINES_A_CALL * given.transcript
            ),
            Survey.sized_for(
                self.population,
                self.situations,
                book.derivations,
                width,
                len(book.productions),
                pool,
            ),
        )

    def _own_convention(self) -> list[str]:
        if not self._setting.convention:
            raise ParameterError(
                "No one production for each nonterminal was found that identifies every "
                "situation: give the productions of the teacher, or the convention."
            )
        return list(map(str, self._setting.convention))

    def _more_topics(self, count: int) -> dict[str, Any]:
        return {"situations": self.situations + count}

    def _with_own_convention(self, lexicon: dict, topics: range) -> dict:
        return lexicon

    def _check_joinable(self, other: Any) -> None:
        ours, theirs = (
            [one[:2] for one in game._setting.book.productions] for game in (self, other)
        )
        if ours != theirs:
            raise ParameterError("Teams can join only if their grammars have the same productions.")

    def _keep_lines(self, lines: np.ndarray, places: np.ndarray) -> None:
        overheard = self._rules.chorus.overheard.reshape(LINES_A_CALL, 2, -1)
        for side, name in enumerate(("said",) if self._present.in_chorus else ("said", "reply")):
            lines[name] = self._phrasebook.number(self._setting, overheard[places, side])

    def _wording(self) -> GrammarWording:
        return GrammarWording(self._setting, self._phrasebook, self._present.in_chorus)
