"""The world as a picture, with the robots as stick figures."""

from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.patches import Circle, Rectangle

from langgames import plots
from langgames.games.action.repertoire import Repertoire
from langgames.games.action.world import NONE, World

SPEAKER, HEARER = plots.COLOURS[:2]

_MOST_FIGURES, _MOST_LABELS = 400, 40
_THING_MARKERS = "os^DvPhX"

# A robot faces the viewer. Its joints are in tenths of a cell.
_REST = np.array([(0, 2.6), (0, 1.4), (0, -1), (-1.4, -0.6), (1.4, -0.6), (-1, -3.4), (1, -3.4)])
_HEAD, _NECK, _HIP, _RIGHT_HAND, _LEFT_HAND, _RIGHT_FOOT, _LEFT_FOOT = range(7)
_LOWERED = {_HEAD: (0, 1), _NECK: (0, -0.2), _RIGHT_HAND: (-1.4, -2), _LEFT_HAND: (1.4, -2)}
_POSES = (  # as `POSTURES`
    {_LEFT_HAND: (2.2, 4)},
    {_RIGHT_HAND: (-2.2, 4)},
    {_LEFT_HAND: (2.2, 4), _RIGHT_HAND: (-2.2, 4)},
    {_LEFT_HAND: (3.2, 1.4), _RIGHT_HAND: (-3.2, 1.4)},
    {_LEFT_HAND: (-0.8, 0.4), _RIGHT_HAND: (0.8, 0.4)},
    _LOWERED | {_HIP: (0, -3.2), _RIGHT_FOOT: (2.6, -3.4), _LEFT_FOOT: (2.8, -2.8)},
    _LOWERED | {_HIP: (0, -2.2), _RIGHT_FOOT: (-1, -3.4), _LEFT_FOOT: (-0.2, -3.4)},
    {_HEAD: (2.8, 0.6), _NECK: (1.8, 0.2), _RIGHT_HAND: (1.4, -1.8), _LEFT_HAND: (2.2, -1.8)},
    {_LEFT_FOOT: (2.4, -1.2), _RIGHT_FOOT: (0, -3.4)},
    dict(enumerate((-y, x / 3 - 2.8) for x, y in _REST)),
)
_LIMBS = [
    (_NECK, _HIP),
    (_NECK, _RIGHT_HAND),
    (_NECK, _LEFT_HAND),
    (_HIP, _RIGHT_FOOT),
    (_HIP, _LEFT_FOOT),
]


def positions(world: World, cells: np.ndarray) -> np.ndarray:
    return np.stack(divmod(cells, world.width)[::-1], axis=-1).astype(float)


def world(
    axes: Axes,
    state: World,
    repertoire: Repertoire,
    nodes: Sequence[Hashable],
    pair: tuple[int, ...] = (),
    at: np.ndarray | None = None,
) -> None:
    """`pair` is a speaker and a hearer, and `at` has the robots' positions while they walk."""
    height, stances = len(state.occupants) // state.width, state.stances
    at = positions(state, stances["cell"]) if at is None else at
    spots = np.where(
        (state.holders == NONE)[:, None], positions(state, state.spots), at[state.holders]
    )
    scale = min(1, 8 / max(state.width, height))
    _landmarks(axes, state, repertoire, spots, scale)
    colours = ["0.6" if pair else "0.25"] * len(at)
    for robot, colour in zip(pair, (SPEAKER, HEARER), strict=False):
        colours[robot] = colour
    if len(at) > _MOST_FIGURES:
        axes.scatter(at[:, 0], at[:, 1], max(1, 400 * scale**2), colours, lw=0)
    else:
        joints = (
            np.array(
                [_joints(stance, spots - place) for stance, place in zip(stances, at, strict=True)]
            )
            / 10
            + at[:, None]
        )
        limbs = joints[:, _LIMBS].reshape(-1, 2, 2)
        axes.add_collection(
            LineCollection(
                list(limbs),
                colors=np.repeat(colours, len(_LIMBS)),
                lw=max(0.6, 2 * scale),
                capstyle="round",
                zorder=4,
            )
        )
        axes.add_collection(
            PatchCollection(
                [Circle(head, 0.09) for head in joints[:, _HEAD]], color=colours, zorder=4
            )
        )
    for robot in range(len(at)) if len(at) <= _MOST_LABELS else pair:
        posture = stances[robot]["posture"]
        label = f"{nodes[robot]!s:.12}" + f" ({posture + 1})" * bool(posture >= len(_POSES))
        axes.text(
            at[robot, 0] - 0.46,
            at[robot, 1] + 0.46,
            label,
            color=colours[robot],
            va="top",
            fontsize="x-small",
            parse_math=False,
        )
    axes.set(
        xlim=(-0.5, state.width - 0.5),
        ylim=(-0.5, height - 0.5),
        aspect="equal",
        xticks=[],
        yticks=[],
    )
    if max(state.width, height) <= 60:
        axes.vlines(np.arange(state.width) + 0.5, -0.5, height, "0.92", lw=0.8, zorder=0)
        axes.hlines(np.arange(height) + 0.5, -0.5, state.width, "0.92", lw=0.8, zorder=0)


def _landmarks(
    axes: Axes, state: World, repertoire: Repertoire, spots: np.ndarray, scale: float
) -> None:
    floors = [Rectangle(spot - 0.5, 1, 1) for spot in spots[: state.places]]
    axes.add_collection(PatchCollection(floors, color=plots.COLOURS[5], alpha=0.3, lw=0))
    for target, (name, spot) in enumerate(zip(repertoire.targets, spots, strict=True)):
        is_held = state.holders[target] != NONE
        if target >= state.places:
            marker = _THING_MARKERS[(target - state.places) % len(_THING_MARKERS)]
            axes.plot(
                *spot + ((0.2, -0.06) if is_held else (0.28, -0.2)),
                marker,
                ms=max(3, 10 * scale),
                color=plots.COLOURS[4],
                mec="0.2",
                mew=0.5,
                zorder=5,
            )
        if len(spots) <= _MOST_LABELS:
            axes.text(
                spot[0] + 0.48,
                spot[1] - 0.49,
                name,
                ha="right",
                va="bottom",
                fontsize="x-small",
                zorder=6,
            )


def _joints(stance: np.void, toward: np.ndarray) -> np.ndarray:
    joints = _REST.copy()
    for joint, place in (
        _POSES[stance["posture"]].items() if 0 <= stance["posture"] < len(_POSES) else ()
    ):
        joints[joint] = place
    if stance["pointing"] != NONE:
        way = (
            toward[stance["pointing"]] if toward[stance["pointing"]].any() else np.array([0.7, -1])
        )
        joints[_LEFT_HAND if way[0] >= 0 else _RIGHT_HAND] = joints[_NECK] + 4.4 * way / np.hypot(
            *way
        )
    return joints
