"""The grid with its robots, things and places: what can be done in it, and what can be seen."""

from typing import NamedTuple

import numpy as np

from langgames.draws import below
from learning.compiler import apart

NONE = -1
GO, POINT, PICK = range(3)  # these movements follow the postures
CARRIED = 5  # games, after which a robot puts a thing down

_WANDERINGS = 4  # cells that a robot tries when it makes way

STANCE = np.dtype([(name, np.int32) for name in ("cell", "posture", "pointing", "holding")])


class World(NamedTuple):
    """A target is a place or, from `places` on, a thing. A command is a movement and any target.

    A cell has at most one robot and one target. A thing that is held is on no cell.
    """

    width: int
    postures: int
    places: int
    stances: np.ndarray  # a STANCE for each robot
    spots: np.ndarray  # by target: its cell
    holders: np.ndarray  # by target: the robot that holds it
    occupants: np.ndarray  # by cell: the robot
    landmarks: np.ndarray  # by cell: the target
    taken: np.ndarray  # by thing: the game in which it was last picked up
    lately: np.ndarray  # a ring: what hearer and speaker picked up in each of the latest games

    def allows(self, robot: int, movement: int, target: int) -> bool:
        """The preconditions. Whatever they allow makes a change that can be seen."""
        stance = self.stances[robot]
        if movement < self.postures:
            return movement != stance["posture"]
        if target == NONE or self.holders[target] != NONE:
            return False
        if movement == self.postures + GO:
            return stance["cell"] != self.spots[target]
        if movement == self.postures + POINT:
            return stance["pointing"] != target
        return target >= self.places and stance["holding"] == NONE

    @apart
    def act(
        self, robot: int, movement: int, target: int, now: int, key: np.uint64
    ) -> tuple[int, int]:
        """Move if that is allowed. Gives the movement and target that an onlooker makes out."""
        stance = self.stances[robot]
        before = (
            int(stance["cell"]),
            int(stance["posture"]),
            int(stance["pointing"]),
            int(stance["holding"]),
        )
        if self.allows(robot, movement, target):
            stance["posture"] = movement if movement < self.postures else NONE
            stance["pointing"] = target if movement == self.postures + POINT else NONE
            if movement == self.postures + GO or movement == self.postures + PICK:
                self.walk(robot, int(self.spots[target]), key)
            if movement == self.postures + PICK:
                self.landmarks[self.spots[target]] = self.spots[target] = NONE
                self.holders[target], self.taken[target], stance["holding"] = robot, now, target
                first = 2 * (now % CARRIED)
                self.lately[first + int(self.lately[first] != NONE)] = target
        return self.change(robot, before)

    def change(self, robot: int, before: tuple[int, int, int, int]) -> tuple[int, int]:
        stance, (cell, posture, pointing, holding) = self.stances[robot], before
        if stance["holding"] != holding:
            return self.postures + PICK, int(stance["holding"])
        if stance["cell"] != cell:
            return self.postures + GO, int(self.landmarks[stance["cell"]])
        if stance["pointing"] != pointing and stance["pointing"] != NONE:
            return self.postures + POINT, int(stance["pointing"])
        return int(stance["posture"]) if stance["posture"] != posture else NONE, NONE

    def walk(self, robot: int, cell: int, key: np.uint64) -> None:
        """A robot that stands on the cell wanders off."""
        other, refuge = int(self.occupants[cell]), int(self.stances[robot]["cell"])
        self.occupants[refuge] = NONE
        if other != NONE and other != robot:
            for attempt in range(_WANDERINGS):
                tried = below(key, attempt, len(self.occupants))
                if self.occupants[tried] == NONE:
                    refuge = tried
                    break
            self.occupants[refuge], self.stances[other]["cell"] = other, refuge
        self.occupants[cell], self.stances[robot]["cell"] = robot, cell

    def free_near(self, cell: int, taken: np.ndarray) -> int:
        """The nearest cell for which `taken` has NONE. There must be one."""
        (y, x), height, reach = divmod(cell, self.width), len(taken) // self.width, 0
        while True:
            for row in range(max(y - reach, 0), min(y + reach + 1, height)):
                for column in range(max(x - reach, 0), min(x + reach + 1, self.width)):
                    if taken[row * self.width + column] == NONE:
                        return row * self.width + column
            reach += 1

    @apart
    def put_down(self, thing: int) -> None:
        if thing != NONE and self.holders[thing] != NONE:
            stance = self.stances[self.holders[thing]]
            cell = self.free_near(int(stance["cell"]), self.landmarks)
            self.landmarks[cell], self.spots[thing] = thing, cell
            self.holders[thing] = stance["holding"] = NONE

    def tire(self, now: int) -> None:
        """Put down what has been carried long enough."""
        for at in range(2 * (now % CARRIED), 2 * (now % CARRIED) + 2):
            thing, self.lately[at] = int(self.lately[at]), NONE
            if thing != NONE and self.taken[thing] == now - CARRIED:
                self.put_down(thing)

    def relax(self, robot: int) -> None:
        self.stances[robot]["posture"] = self.stances[robot]["pointing"] = NONE
        self.put_down(int(self.stances[robot]["holding"]))

    @apart
    def clear_the_way(self, robot: int, movement: int, target: int, key: np.uint64) -> None:
        """Undo whatever forbids a command: relax, have the target put down, and step aside."""
        if not self.allows(robot, movement, target):
            self.relax(robot)
            self.put_down(target)
        if not self.allows(robot, movement, target):
            self.walk(robot, self.free_near(int(self.spots[target]), self.occupants), key)


def arranged(
    size: tuple[int, int],
    postures: int,
    places: int,
    stances: np.ndarray,
    spots: np.ndarray,
    rng: np.random.Generator,
) -> World:
    """A world of this width and height. Whatever has no cell and is not held gets a free one."""
    stances, spots, cells = stances.copy(), spots.astype(np.int32), size[0] * size[1]
    holders = np.full(len(spots), NONE, np.int32)
    carriers = np.flatnonzero(stances["holding"] != NONE)
    holders[stances["holding"][carriers]] = carriers
    is_free = np.ones(cells + 1, bool)  # the last stands for NONE
    is_free[spots] = is_free[stances["cell"]] = is_free[NONE] = False
    loose = np.flatnonzero((spots == NONE) & (holders == NONE))
    arriving = np.flatnonzero(stances["cell"] == NONE)
    drawn = rng.choice(np.flatnonzero(is_free), len(loose) + len(arriving), replace=False)
    spots[loose], stances["cell"][arriving] = drawn[: len(loose)], drawn[len(loose) :]
    occupants, landmarks = np.full((2, cells + 1), NONE, np.int32)
    occupants[stances["cell"]], landmarks[spots] = np.arange(len(stances)), np.arange(len(spots))
    taken, lately = np.zeros(len(spots), np.int64), np.full(2 * CARRIED, NONE, np.int32)
    return World(
        size[0],
        postures,
        places,
        stances,
        spots,
        holders,
        occupants[:-1],
        landmarks[:-1],
        taken,
        lately,
    )


def regrouped(
    old: World, size: tuple[int, int], rows: np.ndarray, targets: int, rng: np.random.Generator
) -> World:
    """The world with the robots of these `rows`, which past the old ones are newcomers."""

    def moved(cells: np.ndarray) -> np.ndarray:
        return np.where(cells == NONE, NONE, cells // old.width * size[0] + cells % old.width)

    stances, kept = idle(len(rows)), rows < len(old.stances)
    stances[kept] = old.stances[rows[kept]]
    stances["cell"] = moved(stances["cell"])
    spots = np.pad(moved(old.spots), (0, targets - len(old.spots)), constant_values=NONE)
    new = arranged(size, old.postures, old.places, stances, spots, rng)
    new.taken[: len(old.taken)], new.lately[:] = old.taken, old.lately
    return new


def idle(robots: int) -> np.ndarray:
    return np.full(4 * robots, NONE, np.int32).view(STANCE)
