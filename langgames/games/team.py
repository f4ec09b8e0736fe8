"""What every team game shares: its robots, their network, and the compiled loop."""

import functools
import warnings
from typing import Any, ClassVar

import mesa
import numpy as np

from langgames import memory
from langgames.draws import Keys
from langgames.games import rounds
from langgames.games.parameters import TeamParameters
from langgames.games.robot import Robot
from langgames.measures import Measure
from langgames.model import LONGEST_RUN, Model, read_only
from langgames.population import Graph, Network
from langgames.population.meetings import Meetings
from langgames.result import Outcome
from langgames.rows import NO_ROWS, RowGrid
from learning import Learner, RuleError
from learning.trial import ready

TEAM_MEASURES = (
    Measure("interactions", int, "Dialogues so far."),
    Measure("rounds", float, "Rounds so far."),
    Measure(
        "efficiency",
        float,
        "Successes / dialogues over the last `window` rounds and any round under way.",
    ),
    Measure("cumulative_efficiency", float, "Successes / dialogues since the start."),
    Measure(
        "expected_efficiency",
        float,
        "The chance that the next dialogue succeeds, from weights, network and pairing.",
    ),
    Measure(
        "agreement",
        float,
        "The chance that any two robots prefer the same expression for a random topic.",
    ),
)

_BYTES_AN_EDGE = 120  # while the graph is built
_BYTES_A_ROBOT = 400  # as a Mesa agent
_OUTCOMES: dict[int, Outcome] = {rounds.CONSENSUS: "consensus", rounds.STALLED: "stalled"}


class NetworkWarning(UserWarning):
    """Edges of a network were dropped."""


@functools.cache
def _row_type(measures: tuple[Measure, ...]) -> np.dtype:
    return np.dtype([(measure.name, measure.kind) for measure in measures])


class TeamGame(Model):
    """A game between robots that meet in pairs."""

    Parameters: ClassVar[type[TeamParameters]] = TeamParameters
    robot_class: ClassVar[type[Robot]] = Robot

    population: int
    learner: Learner
    graph = read_only("graph", "_graph", "make a new game")  # the network that is played on
    _graph: Graph | None
    _rules: Any  # a `rounds.Rules`
    _robots_made = 0
    _making_robots = False
    _failed = False

    # What a team game provides.

    def _topics(self) -> int:
        raise NotImplementedError

    def _ample_limit(self) -> float:
        """The default `limit`."""
        raise NotImplementedError

    def _make_rules(self) -> rounds.Rules:
        raise NotImplementedError

    def _make_room(self) -> None:
        """Grow whatever made `Rules.play` return OUT_OF_ROOM."""
        raise NotImplementedError

    def _checks_on_grid(self) -> bool:
        """False where `Rules.play` itself notices every chance of an outcome."""
        return True

    # The engine.

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        if isinstance(parameters.network, Network):
            return parameters.population * parameters.network.degree / 2 * _BYTES_AN_EDGE
        return 0

    def _set_up(self) -> None:
        given = self.parameters
        if (self.robot_class.step, self.robot_class.advance) != (Robot.step, Robot.advance):
            raise RuleError(
                f"The game would never call the step or advance of {self.robot_class.__name__}: "
                "change how robots learn with a Learner, or override the game's step()."
            )
        job = f"A run of {self.population:,} robots"
        memory.require(self.footprint(given), job, "Lower the population or the limit.")
        self._graph = given.network
        if isinstance(given.network, Network):
            seed = self.seed if given.network_seed is None else given.network_seed
            self._graph = given.network.build(self.population, seed)
        self.notices = self.graph.notices if self.graph else ()
        for notice in self.notices:
            if ": Dropped " in notice:
                warnings.warn(notice, NetworkWarning, stacklevel=4)
        if given.limit is None:
            limit = int(min(max(10**6, self._ample_limit()), LONGEST_RUN))
            self.parameters = given.model_copy(update={"limit": limit})
        keys = Keys(*self.rng.bit_generator.random_raw(len(Keys._fields)))
        self._meetings = Meetings.plan(
            self.population, self.graph, given.pairing, given.schedule, self._topics(), keys
        )
        self.round_length = self._meetings.round_length()
        self._rules = self._make_rules()
        row = _row_type(self.measures)
        self._ledger = rounds.Ledger.blank(self.limit, given.window, row, self._checks_on_grid())
        self._grid = NO_ROWS

    def _row_unit(self) -> int:
        # A large team agrees within one all-pairs round, so that needs rows inside it.
        is_short = self.round_length <= 5 * self.population * self._topics()
        return self.round_length if is_short else self.population

    def _advance(self, stop: int, grid: RowGrid, halt: bool) -> bool:
        if self._failed:
            raise RuleError("The learner failed in the middle of a dialogue: make a new game.")
        learner = ready(self.learner)
        try:
            return rounds.advance(
                self._rules, learner, self._meetings, self._ledger, grid, stop, halt
            )
        except (ArithmeticError, AssertionError, LookupError, ValueError) as error:
            self._failed = True
            raise RuleError(
                f"{self.learner.title()} failed after {self.interactions:,} interactions: {error}. "
                "To see the line, run again with NUMBA_DISABLE_JIT=1."
            ) from error

    def _play(self, stop: int, grid: RowGrid, halt: bool) -> np.ndarray:
        clock = self._ledger.clock[0]
        clock["rows"] = 0
        if grid != self._grid:
            self._grid, clock["next_row"] = grid, 0
        if self._advance(stop, grid, halt):
            self._make_room()
        elif halt and self.outcome:
            self._latest = self._last_row()
        return self._ledger.rows[: clock["rows"]]

    def _measure(self) -> dict[str, Any]:
        self._advance(0, self._grid, False)
        return self._last_row()

    def _last_row(self) -> dict[str, Any]:
        rows = self._ledger.rows
        return dict(zip(rows.dtype.names or (), rows.item(-1), strict=True))

    @property
    def interactions(self) -> int:  # type: ignore[override]
        return self._ledger.clock.item()[0]

    @property
    def outcome(self) -> Outcome | None:  # type: ignore[override]
        return _OUTCOMES.get(self._ledger.clock["verdict"].item())

    @property
    def consensus_time(self) -> int | None:  # type: ignore[override]
        return self._ledger.clock["decided"].item() if self.outcome == "consensus" else None

    # Robots are made on first use, since a million agents would take seconds.

    def _make_robots(self) -> None:
        if self._robots_made or self._making_robots:
            return
        job = f"Showing {self.population:,} robots as Mesa agents"
        memory.require(self.population * _BYTES_A_ROBOT, job, "Use the game's measures instead.")
        self._making_robots = True
        try:
            self.robot_class.create_agents(self, self.population)
        finally:
            self._making_robots = False

    def _next_robot(self) -> int:
        if not self._making_robots:
            raise NotImplementedError("A robot cannot join a game: make a larger game.")
        self._robots_made += 1
        return self._robots_made - 1

    @property
    def agents(self) -> mesa.agent.AgentSet:
        self._make_robots()
        return super().agents

    @property
    def agents_by_type(self) -> dict[type, mesa.agent.AgentSet]:
        self._make_robots()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        self._make_robots()
        return super().agent_types

    def remove_all_agents(self) -> None:
        self._make_robots()
        super().remove_all_agents()
