"""The Mesa model under every game: its seed, parameters, steps, collector and `run()`."""

import functools
import inspect
import operator
import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, Self

import mesa
import numpy as np
from pydantic import Field

from langgames.collector import Collector
from langgames.measures import Measure
from langgames.progress import progress_bar
from langgames.result import Outcome, Result
from langgames.rows import NO_ROWS, RowGrid
from learning.parameters import Count, Declared, ParameterError

SEED_BITS = 48  # spreadsheets keep 15 digits
LONGEST_RUN = 10**15
_SECONDS_A_CALL = 0.1


class RunParameters(Declared):
    """When a run ends."""

    observing: ClassVar[frozenset[str]] = frozenset({"limit", "until"})
    """The parameters that decide how a run is watched, and do not change what happens in it."""

    limit: Count | None = Field(
        default=None,
        ge=1,
        le=LONGEST_RUN,
        description="The most interactions to play. By default, ample for the team and network.",
    )
    until: Literal["consensus", "limit"] = Field(
        default="consensus", description="Stop at consensus, or play on to the limit."
    )

    def settled(self) -> Self:
        """These parameters, checked against each other, with dependent defaults filled in."""
        return self


def seed_from(rng: Any) -> int:
    """A plain seed, which can be recorded and replayed, from whatever Mesa takes as `rng`."""
    if rng is None:
        return secrets.randbits(SEED_BITS)
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(2**SEED_BITS))
    if isinstance(rng, int | np.integer) and rng >= 0:
        return int(rng)
    raise ParameterError(f"The seed cannot be {rng!r}: give a whole number, 0 or more.")


def read_only(name: str, source: str, mend: str) -> property:
    def refuse(model: "Model", value: Any) -> None:
        raise AttributeError(f"The {name} of a game cannot be replaced: {mend}.")

    return property(operator.attrgetter(source), refuse)


class _CollectsWhenBuilt(type):
    """Takes the first row after a subclass's constructor, whose attributes reporters may read."""

    def __call__(cls, *values: Any, **keywords: Any) -> Any:
        model = super().__call__(*values, **keywords)
        if not model.datacollector.model_vars["interactions"]:
            model._collect()
        return model


class Model(mesa.Model, metaclass=_CollectsWhenBuilt):
    """A Mesa model whose state lives in arrays. A step is one round.

    `model_reporters` and `agent_reporters` add to the model's own measures, in any form that
    `mesa.DataCollector` takes. Each parameter can be read as an attribute.
    """

    name: ClassVar[str]
    Parameters: ClassVar[type[RunParameters]] = RunParameters
    measures: ClassVar[tuple[Measure, ...]]
    headline: ClassVar[tuple[str, ...]] = ("consensus_time",)  # what a study summarises
    panels: ClassVar[tuple[str, ...]]  # the measures that `Result.plot` draws by default

    limit: int
    until: str
    round_length: int
    notices: tuple[str, ...] = ()

    datacollector = read_only(
        "datacollector", "_collector", "pass model_reporters= or agent_reporters= instead"
    )

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if shadowed := vars(cls).keys() & cls.Parameters.model_fields.keys():
            name = min(shadowed)
            raise ParameterError(
                f"{cls.__name__}.{name} would not be used: pass {name}= to super().__init__()."
            )
        if "measures" in vars(cls):
            for measure in cls.measures:
                if not hasattr(cls, measure.name):
                    setattr(cls, measure.name, _measured(measure))
        if "Parameters" in vars(cls):
            for name in cls.Parameters.model_fields:
                setattr(cls, name, read_only(name, f"parameters.{name}", "make a new game"))
        cls.__signature__ = _signature(cls)

    def __init__(
        self,
        *values: Any,
        rng: Any = None,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        **keywords: Any,
    ) -> None:
        if "seed" in keywords:
            raise ParameterError("The seed is called rng, as in Mesa: pass rng= instead of seed=.")
        self.parameters: Any = self.Parameters(*values, **keywords).settled()
        self.seed = seed_from(rng)
        super().__init__(rng=self.seed)
        names = (measure.name for measure in self.measures)
        self._collector = Collector(names, model_reporters or {}, agent_reporters or {})
        self._latest: dict[str, Any] | None = None
        self._stride: RowGrid | None = None  # how far a step goes, during `run()`
        self._slice = 2**17
        self._watcher: Callable[[], None] | None = None
        self._set_up()

    # What a model provides.

    interactions: int
    consensus_time: int | None
    outcome: Outcome | None  # None while it is still open

    @classmethod
    def footprint(cls, parameters: Any) -> float:
        """About how many bytes a run needs."""
        return 0

    @classmethod
    def effort(cls, parameters: Any) -> float:
        """About how many interactions a run takes, to order a sweep and show its progress."""
        return 1

    def _set_up(self) -> None:
        """Build the state, and settle `limit` and `round_length`."""
        raise NotImplementedError

    def _play(self, stop: int, grid: RowGrid, halt: bool) -> np.ndarray:
        """Play toward interaction `stop`, or to the outcome if `halt`; give the rows on `grid`."""
        raise NotImplementedError

    def _measure(self) -> dict[str, Any]:
        """Every measure, now."""
        raise NotImplementedError

    def _row_unit(self) -> int:
        """The fewest interactions between the rows of `run()`."""
        return self.round_length

    # Playing.

    def step(self) -> None:
        """Play and record one round, also after the run has ended."""
        if self._stride:
            stop = min(self._stride.after(self.interactions), self.limit)
        else:
            stop = RowGrid.every(self.round_length).after(self.interactions)
        self._play_to(stop, NO_ROWS, in_run=self._stride is not None)
        self._collect()

    def run(
        self, *, every: int | None = None, progress: bool | Callable[[], None] = False
    ) -> Result:
        """Play to the end, from wherever the game stands.

        This records a few hundred rows at most, with the costly measures in only some. `every`
        records all measures every so many rounds instead. Neither changes what happens.
        `progress` shows a bar, or is a function to call several times a second.
        """
        if every is None:
            grid = RowGrid.up_to(self.limit, self._row_unit())
        elif isinstance(every, int | np.integer) and 1 <= every <= LONGEST_RUN // self.round_length:
            grid = RowGrid.every(int(every) * self.round_length)
        else:
            raise ParameterError(f"run cannot take every={every}: give a whole number of rounds.")
        if progress is True:
            total = self.limit if self.until == "limit" else None
            with progress_bar(self.name, total) as show:
                return self.run(
                    every=every,
                    progress=lambda: show(self.interactions, f"{self.interactions:,} interactions"),
                )
        self._watcher = progress or None
        try:
            self._run_on(grid)
        finally:
            self._watcher = self._stride = None
        return self._result()

    def _run_on(self, grid: RowGrid) -> None:
        if self._has_own_steps():
            grid = RowGrid.every(self.round_length)
        elif not self._collector.has_users_reporters():
            if self.running and not self._ended():
                self._play_to(self.limit, grid, in_run=True)
            self._collect()
        while self.running and not self._ended():
            before, self._stride = self.interactions, grid
            self.step()
            if self.running and self.interactions == before:
                raise RuntimeError(f"{type(self).__name__}.step must call super().step().")

    def _has_own_steps(self) -> bool:
        events = getattr(self, "_event_list", ())  # Mesa 3.5 keeps one for its own next step
        return type(self).step is not Model.step or len(events) > 1

    def _ended(self) -> bool:
        decided = self.until == "consensus" and self.outcome is not None
        return decided or self.interactions >= self.limit

    def _play_to(self, stop: int, grid: RowGrid, in_run: bool) -> None:
        halt = in_run and self.until == "consensus"
        while self.interactions < stop and not (in_run and self._ended()):
            self._latest = None
            started, end = time.perf_counter(), min(stop, self.interactions + self._slice)
            rows = self._play(end, grid, halt)
            if len(rows):
                self._collector.add_rows(rows, self._mesa_time())
            # The clock only decides how often Ctrl-C gets its turn.
            if time.perf_counter() - started > _SECONDS_A_CALL:
                self._slice = max(self._slice // 2, 256)
            elif end < stop and self.interactions == end:
                self._slice *= 2
            if self._watcher:
                self._watcher()
        if self._ended():
            self.running = False

    # Recording.

    def _current(self) -> dict[str, Any]:
        if self._latest is None:
            self._latest = self._measure()
        return self._latest

    def _collect(self) -> None:
        if self._collector.has_users_reporters():
            self._collector.collect(self)
        else:
            self._collector.add_row(self._current(), self._mesa_time())

    def _mesa_time(self) -> float:
        return getattr(self, "time", None) or getattr(self, "steps", 0)

    def _result(self) -> Result:
        rows = {name: list(values) for name, values in self._collector.model_vars.items()}
        return Result(
            game=self.name,
            outcome=self.outcome or "limit",
            consensus_time=self.consensus_time,
            interactions=self.interactions,
            seed=self.seed,
            parameters=dict(vars(self.parameters)),
            final={name: values[-1] for name, values in rows.items()},
            notices=self.notices,
            _rows=rows,
            _panels=self.panels,
        )


def _measured(measure: Measure) -> property:
    return property(lambda model: model._current()[measure.name], doc=measure.meaning)


def _signature(cls: type[Model]) -> inspect.Signature:
    """What `help()` and editors show in place of `**keywords`."""
    if cls.__init__ is not Model.__init__:
        return inspect.signature(functools.partial(cls.__init__, None))  # type: ignore[arg-type]
    declared = cls.Parameters
    defaults = {name: declared.model_fields[name].default for name in declared.parameter_names()}
    defaults |= dict.fromkeys(("rng", "model_reporters", "agent_reporters"))
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Signature([inspect.Parameter(n, kind, default=d) for n, d in defaults.items()])
