"""Figures for a paper: plain, and safe for colour-blind readers."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from langgames import files
from learning.parameters import unknown

COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
)  # Okabe, Ito
_MARKERS = "osD^vPX*<"


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6, 4), **options: Any
) -> tuple[Figure, list[Axes]]:
    """An empty figure in the project's style."""
    figure, grid = plt.subplots(
        rows, columns, figsize=size, layout="constrained", squeeze=False, **options
    )
    for axes in grid.flat:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:,.12g}"))
    return figure, list(grid.flat)


def finish(figure: Figure, path: str | Path | None) -> Figure:
    """Save the figure, if there is a `path`, in the format that its suffix names."""
    if path is not None:
        figure.savefig(files.figure_path(path), dpi=200)
        plt.close(figure)
    return figure


def _label(measure: str) -> str:
    return measure.replace("_", " ").capitalize()


def curves(
    rows: pd.DataFrame, measures: Sequence[str], consensus_time: int | None, title: str
) -> Figure:
    """One panel for each measure, over interactions."""
    for measure in measures:
        if measure not in rows:
            raise unknown("measure", measure, rows.columns)
    figure, column = panels(len(measures), size=(6, 1.2 + 1.6 * len(measures)), sharex=True)
    for axes, measure in zip(column, measures, strict=True):
        taken = rows.dropna(subset=measure)
        is_sparse = len(taken) < max(len(rows) / 2, 12)
        axes.plot(
            taken["interactions"],
            taken[measure],
            marker="o" if is_sparse else "",
            ms=3,
            clip_on=False,
        )
        axes.set_ylabel(_label(measure), parse_math=False)
        is_share = measure.endswith(("efficiency", "agreement"))
        axes.set_ylim(taken[measure].to_numpy().min(initial=0), 1 if is_share else None)
        if consensus_time is not None:
            axes.axvline(consensus_time, color="0.4", linestyle=":", linewidth=1)
    ending = (
        "no consensus"
        if consensus_time is None
        else f"consensus at {consensus_time:,} interactions"
    )
    column[0].set_title(f"{title}\n{ending}", fontsize="medium", parse_math=False)
    column[-1].set(xlabel="Interactions", xlim=(0, None))
    column[-1].xaxis.set_major_locator(
        ticker.MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10])
    )
    figure.align_ylabels()
    return figure


def means(
    series: Mapping[str, pd.DataFrame],
    along: str,
    measure: str,
    fits: Mapping[str, Any],
    title: str,
) -> Figure:
    """Rows of a study's summary: each mean with its interval, and any fitted power law."""
    figure, (axes,) = panels(size=(6, 4.4))
    table = pd.concat(series.values())
    values = table[along].unique().tolist()
    is_numeric = table[along].dtype.kind in "iuf"
    styles = zip(itertools.cycle(COLOURS), itertools.cycle(_MARKERS))
    for (label, rows), (colour, marker) in zip(series.items(), styles, strict=False):
        x = rows[along] if is_numeric else rows[along].map(values.index)
        y, fit = rows[f"{measure}_mean"], fits.get(label)
        if fit:
            sizes = np.array([fit.sizes[0], fit.sizes[-1]])
            axes.plot(sizes, fit.factor * sizes**fit.exponent, "--", linewidth=1, color=colour)
            label = ": ".join(filter(None, [label, f"exponent {fit.exponent:.2f}"]))
        spread = [y - rows[f"{measure}_low"], rows[f"{measure}_high"] - y]
        line = marker + "-" * (is_numeric and not fit)
        axes.errorbar(x, y, spread, fmt=line, color=colour, lw=1, ms=5, capsize=2, label=label)
        partial = rows["converged"] < rows["runs"]
        axes.plot(x[partial], y[partial], marker, color=colour, ms=5, mfc="white", zorder=3)
    if along == "population" and (table[f"{measure}_mean"] > 0).any():
        axes.set(xscale="log", yscale="log")
        if len(values) <= 7:
            axes.set_xticks(values, [f"{size:,}" for size in values])
            axes.set_xticks([], minor=True)
    elif not is_numeric:
        names = list(map(str, values))
        axes.set_xticks(range(len(names)), names, rotation=20, ha="right", parse_math=False)
        axes.set_xlim(-0.5, len(names) - 0.5)
    if fits or len(series) > 1:
        for text in axes.legend(fontsize="small").get_texts():
            text.set_parse_math(False)
    if missing := (table["runs"] - table["converged"]).sum():
        title += f"\nHollow or missing points leave out {missing:,} runs that did not converge"
    axes.set_title(title, fontsize="medium")
    axes.set_xlabel(_label(along))
    unit = " (interactions)" if measure == "consensus_time" else ""
    axes.set_ylabel(_label(measure) + unit, parse_math=False)
    return figure
