"""Who said what to whom, about what, and how it went."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from learning import ParameterError


class Wording(Protocol):
    """How a game shows its dialogues."""

    def columns(self, lines: np.ndarray) -> dict[str, Any]:
        """The columns `topic`, `said`, `heard` and any of its own, from the kernel's record.

        They may replace `hearer` and `success`.
        """

    def sentence(self, dialogue: Any) -> str:
        """One row of the table, in words."""


class Page(NamedTuple):
    """Dialogues in a row, between two interventions."""

    first: int  # the interactions before them
    parts: list[np.ndarray]
    nodes: Sequence[Hashable]
    wording: Wording

    @property
    def lines(self) -> np.ndarray:
        return np.concatenate(self.parts) if len(self.parts) > 1 else self.parts[0]


@dataclass(frozen=True)
class Transcript:
    pages: tuple[Page, ...] | None  # None if none was asked for

    def _asked_for(self) -> tuple[Page, ...]:
        if self.pages is None:
            raise ParameterError("This game keeps no transcript: make it with transcript=True.")
        return self.pages

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.concat(map(_table, self._asked_for()), ignore_index=True)

    def story(self, first: int | None, last: int | None) -> str:
        start, stop = (first or 1) - 1, float("inf") if last is None else last
        told = []
        for page in self._asked_for():
            begin, end = (int(np.clip(at - page.first, 0, len(page.lines))) for at in (start, stop))
            if begin < end:
                rows = _table(
                    page._replace(first=page.first + begin, parts=[page.lines[begin:end]])
                )
                told += [f"{r.interaction}. {page.wording.sentence(r)}" for r in rows.itertuples()]
        return "\n".join(told)


def _table(page: Page) -> pd.DataFrame:
    lines, nodes = page.lines, pd.Series(page.nodes).to_numpy()
    columns = {
        "interaction": page.first + 1 + np.arange(len(lines)),
        "speaker": nodes[lines["speaker"]],
        "hearer": nodes[lines["hearer"]],
        **page.wording.columns(lines),
    }
    columns.setdefault("success", lines["success"])
    return pd.DataFrame(columns)
