"""Teams of robots invent a shared language by playing games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from langgames.experiments import Study, sweep
    from langgames.games import ActionGame, GrammarEvolution, GrammarGame, NamingGame, SignalingGame
    from langgames.population import Lattice, Random, Ring, ScaleFree, SmallWorld, read_network
    from langgames.result import Result
    from learning import ParameterError

__all__ = [
    "ActionGame",
    "GrammarEvolution",
    "GrammarGame",
    "Lattice",
    "NamingGame",
    "ParameterError",
    "Random",
    "Result",
    "Ring",
    "ScaleFree",
    "SignalingGame",
    "SmallWorld",
    "Study",
    "read_network",
    "sweep",
]

_HOMES = ("learning", ".result", ".population", ".games", ".experiments")


def __getattr__(name: str) -> Any:
    # Mesa and Numba take a second to import, which `langgames --help` should not wait for.
    if name in __all__:
        for home in _HOMES:
            module = import_module(home, __name__)
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
