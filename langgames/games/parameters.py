"""The parameters that every team game takes."""

import math
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator

from langgames.model import RunParameters
from langgames.population import Graph, Network, as_network
from learning import LEARNERS, Learner
from learning.parameters import Count, ParameterError, choose

Role = Literal["both", "speaker", "hearer", "nobody"]


class TeamParameters(RunParameters):
    observing: ClassVar = RunParameters.observing | {"window", "threshold"}
    usual_population: ClassVar[int] = 100

    population: Count | None = Field(
        default=None,
        ge=2,
        le=10**8,
        description="The number of robots. By default 100, or the nodes of a graph or file.",
    )
    learner: Learner = Field(description="How each robot learns and chooses.")
    network: Network | Graph | None = Field(
        default=None,
        description="A family's name, a networkx graph or a file. By default all meet all.",
    )
    network_seed: int | None = Field(
        default=None,
        ge=0,
        description="Holds one graph of a family across runs. By default, the run's seed.",
    )
    largest_piece: bool = Field(
        default=False, description="Play on the largest piece of a split network."
    )
    pairing: Literal["speaker", "hearer", "edge"] = Field(
        default="speaker", description="What is drawn first: the speaker, the hearer, or an edge."
    )
    schedule: Literal["random", "all-pairs"] = Field(
        default="random",
        description="A round is `population` random pairs, or all neighbours on every topic.",
    )
    window: Count | None = Field(
        default=None,
        ge=1,
        le=10**6,
        description="The rounds that `efficiency` looks back. By default enough for 100 "
        "dialogues, or one all-pairs round.",
    )
    threshold: float = Field(
        default=0.95,
        gt=0,
        le=1,
        description="The chance of success, exploration aside, that consensus needs.",
    )

    @classmethod
    def parameter_names(cls) -> list[str]:
        return sorted(super().parameter_names(), key=RunParameters.model_fields.__contains__)

    @field_validator("learner", mode="before")
    @classmethod
    def _choose_learner(cls, value: Any) -> Learner:
        return choose(value, Learner, LEARNERS)

    @field_validator("network", mode="before")
    @classmethod
    def _choose_network(cls, value: Any) -> Network | Graph | None:
        return as_network(value)

    def settled(self) -> Self:
        network, population = self.network, self.population or self.usual_population
        if isinstance(network, Graph):
            network = self._playable(network)
            population = network.size
        elif network:
            network.check(population)
        if self.schedule == "all-pairs" and self.pairing != "speaker":
            raise ParameterError("The all-pairs schedule has no use for a pairing: leave one out.")
        window = self.window or (1 if self.schedule == "all-pairs" else math.ceil(100 / population))
        settled = {"network": network, "population": population, "window": window}
        return self.model_copy(update=settled | {"learner": self.settled_learner()})

    def settled_learner(self) -> Learner:
        """The learner with this game's defaults, if it can play."""
        return self.learner

    def _playable(self, graph: Graph) -> Graph:
        if graph.edges == 0:
            raise ParameterError(f"The network {graph} has no edges: link at least two nodes.")
        if self.largest_piece:
            graph = graph.largest_piece
        elif len(graph.piece_sizes) > 1:
            stray = graph.nodes[graph.piece_sizes[graph.piece_of].argmin()]
            may_be_header = isinstance(stray, str) and int(graph.piece_sizes.min()) == 2
            raise ParameterError(
                f"The network {graph} is in {len(graph.piece_sizes):,} pieces, so no consensus is "
                f"possible ({stray!r} is in the smallest). Play on the largest, of "
                f"{graph.piece_sizes.max():,} nodes, with largest_piece=True (--largest-piece)."
                + " If that is a header, name the columns source and target."
                * may_be_header
            )
        if self.population not in (None, graph.size):
            raise ParameterError(
                f"The network {graph} has {graph.size:,} nodes, but population is "
                f"{self.population:,}: leave population out."
            )
        return graph
