"""Who can meet whom, and who does."""

from langgames.population.families import (
    FAMILIES,
    Lattice,
    Network,
    Random,
    Ring,
    ScaleFree,
    SmallWorld,
)
from langgames.population.graph import Graph
from langgames.population.reading import as_network, read_network

__all__ = [
    "FAMILIES",
    "Graph",
    "Lattice",
    "Network",
    "Random",
    "Ring",
    "ScaleFree",
    "SmallWorld",
    "as_network",
    "read_network",
]
