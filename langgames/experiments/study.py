"""What a sweep gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd
from scipy import stats

from langgames import files
from langgames.experiments.scaling import Scaling, fit_series
from langgames.model import Model
from learning.parameters import ParameterError, unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Study:
    """The runs of a sweep. Every mean here is over the runs that converged, beside their count."""

    FILES: ClassVar = ("runs.csv", "summary.csv", "summary.png")

    game: type[Model]
    seed: int
    varied: tuple[str, ...]
    runs: pd.DataFrame = field(repr=False)  # parameters, seed, outcome and final measures
    notices: tuple[str, ...] = ()

    def summary(self, *measures: str) -> pd.DataFrame:
        """A row for each condition: its outcomes, and each measure's mean, SD and 95% interval."""
        runs = self.runs
        conditions = [runs[name] for name in dict.fromkeys([*self.varied, "population"])]
        outcomes = {"converged": "consensus", "stalled": "stalled", "cut_off": "limit"}
        counts = pd.DataFrame({"runs": 1} | {n: runs["outcome"] == o for n, o in outcomes.items()})
        table = counts.groupby(conditions, sort=False).sum()
        for measure in measures or self.game.headline:
            if measure not in runs or runs[measure].dtype.kind not in "biuf":
                raise unknown(
                    "numeric measure",
                    measure,
                    runs.loc[:, "consensus_time":].select_dtypes(["number", "bool"]),
                )
            values = (
                runs[measure].astype(float).where(runs["converged"]).groupby(conditions, sort=False)
            )
            mean, margin = values.mean(), values.sem() * stats.t.ppf(0.975, values.count() - 1)
            table[f"{measure}_mean"], table[f"{measure}_sd"] = mean, values.std()
            table[f"{measure}_low"], table[f"{measure}_high"] = mean - margin, mean + margin
        return table.reset_index()

    def scaling(self, measure: str = "consensus_time") -> Scaling:
        """The exponent with which the mean of `measure` grows with the population."""
        if "population" not in self.varied:
            raise ParameterError("An exponent needs a sweep that varies population.")
        return fit_series(self._series("population", measure), measure)

    def plot(self, measure: str = "consensus_time", *, path: str | Path | None = None) -> "Figure":
        """Draw the means over the population, or else over the first varied parameter."""
        from langgames import plots

        scales = "population" in self.varied
        along = "population" if scales or not self.varied else self.varied[0]
        fits = self.scaling(measure).fits if scales else {}
        runs = self.runs["replicate"].max() + 1
        title = f"{self.game.name.capitalize()} game: {runs:,} runs a point, with 95% intervals"
        return plots.finish(
            plots.means(self._series(along, measure), along, measure, fits, title), path
        )

    def save(self, folder: str | Path) -> None:
        """Write the runs, the summary and the plot into a folder that holds none of them yet."""
        runs, summary, plot = (files.claim(folder, [name]) / name for name in self.FILES)
        files.write_csv(self.runs, runs)
        files.write_csv(self.summary(), summary)
        self.plot(path=plot)

    def _series(self, along: str, measure: str) -> dict[str, pd.DataFrame]:
        """The summary, split by the varied parameters other than `along`."""
        table = self.summary(measure)
        if pd.api.types.is_numeric_dtype(table[along]):
            table = table.sort_values(along, kind="stable")
        others = [name for name in self.varied if name != along]
        if not others:
            return {"": table}
        return {
            ", ".join(f"{name}={value}" for name, value in zip(others, values, strict=True)): rows
            for values, rows in table.groupby(others, sort=False)
        }

    def __str__(self) -> str:
        summary = self.summary()
        table = summary.loc[:, :"converged"].astype(object)
        for outcome in ("stalled", "cut_off"):
            if summary[outcome].any():
                table[outcome] = summary[outcome]
        for measure in self.game.headline:
            means, highs = summary[f"{measure}_mean"], summary[f"{measure}_high"]
            table[measure] = list(map(_with_margin, means, highs - means))
        table["population"] = summary["population"].map("{:,}".format)
        lines = [
            table.to_string(index=False, col_space=dict.fromkeys(self.game.headline, 22)),
            f"Means of the runs that converged, ± their 95% interval. Seed {self.seed}.",
        ]
        return "\n".join([*lines, str(self.scaling())] if "population" in self.varied else lines)


def _with_margin(mean: float, margin: float) -> str:
    if np.isnan(mean):
        return "none"
    style = ",.0f" if mean >= 1000 else ".1f" if mean >= 10 else ".2f"
    return f"{mean:{style}}" + ("" if np.isnan(margin) else f" ± {margin:{style}}")
