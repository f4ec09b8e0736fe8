"""Each robot's private motor commands, and what it believes that they do."""

from typing import NamedTuple

import numpy as np

from langgames.draws import below, random_bits, uniform
from learning import LateralInhibition
from learning.compiler import apart, kernel
from learning.compiler.intrinsics import view
from learning.compiler.lanes import count_equal, steady
from learning.selection import choose_best
from learning.vectors import highest

MIRROR_TRIALS = 10  # of each motor command

_SCORES = LateralInhibition()
_update = LateralInhibition.update


class Bodies(NamedTuple):
    """A body image has, for each sight of a movement, a score for each motor command.

    It learns by `LateralInhibition()`, whatever rule the robot has for its words.
    """

    movements: int
    wiring: np.ndarray  # by robot and motor command: the movement that it makes
    images: np.ndarray
    misperception: float
    reward: float = _SCORES.reward
    inhibition: float = _SCORES.inhibition
    penalty: float = _SCORES.penalty
    initial: float = _SCORES.initial

    def image(self, robot: int, sight: int) -> np.ndarray:
        return view(self.images, (robot * self.movements + sight) * self.movements, self.movements)

    def choose(self, robot: int, sight: int, draw: float) -> int:
        return choose_best(steady(self.image(robot, sight)), draw)

    def movement(self, robot: int, motor: int) -> int:
        return int(self.wiring[robot * self.movements + motor])

    def learn(self, robot: int, sight: int, motor: int, reward: float) -> None:
        _update(self, self.image(robot, sight), motor, reward)  # type: ignore[arg-type]

    def chance(self, robot: int, sight: int, movement: int) -> float:
        """That a robot makes `movement` when it means to make `sight`."""
        image = self.image(robot, sight)
        best = highest(image)
        for motor in range(self.movements):
            if self.movement(robot, motor) == movement and image[motor] == best:
                return 1 / count_equal(image, best)
        return 0.0

    def is_sure(self, robot: int) -> bool:
        """Whether its best scores are, on average, nearer to 1 than to where they start."""
        best = 0.0
        for sight in range(self.movements):
            best += highest(self.image(robot, sight))
        return 2 * best > (1 + self.initial) * self.movements

    def knowledge(self, robot: int) -> float:
        right = 0.0
        for sight in range(self.movements):
            right += self.chance(robot, sight, sight)
        return right / self.movements

    @apart
    def give(self, robot: int, key: np.uint64, has_mirror: bool) -> None:
        """A new body, wired at random. At a mirror the robot tries each command, and looks."""
        size, first = self.movements, robot * self.movements
        for motor in range(size):
            other = below(key, motor, motor + 1)
            self.wiring[first + motor] = self.wiring[first + other]
            self.wiring[first + other] = motor
            self.image(robot, motor)[:] = self.initial
        for trial in range(MIRROR_TRIALS * size if has_mirror else 0):
            sight = misperceived(
                self.movement(robot, trial % size),
                size,
                self.misperception,
                uniform(key, size + trial),
            )
            self.learn(robot, sight, trial % size, 1.0)


def misperceived(truth: int, sights: int, chance: float, draw: float) -> int:
    """With this `chance`, any other of the `sights`. A negative `truth` is none of them."""
    others = sights - int(truth >= 0)
    if draw >= chance or others == 0:
        return truth
    other = int(draw / chance * others)
    return other + int(0 <= truth <= other)


@kernel
def give_bodies(
    bodies: Bodies, robots: np.ndarray, have_mirror: np.ndarray, key: np.uint64
) -> None:
    for robot in robots:
        bodies.give(robot, random_bits(key, robot), have_mirror[robot])
