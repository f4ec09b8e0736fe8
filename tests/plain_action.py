"""The action game in plain Python, with `LateralInhibition()`, where everyone meets everyone."""

import itertools
import random

VERBS = ("go to", "point at", "pick up")


def update(scores, chosen, is_success):
    for option in scores:
        change = (
            0.1
            if is_success and option == chosen
            else -0.1
            if is_success or option == chosen
            else 0
        )
        scores[option] = round(min(max(scores[option] + change, 0), 1), 9)


class Robot:
    def __init__(self, cell, movements, meanings, rng):
        self.cell, self.pose, self.holding = cell, None, None
        self.wiring = rng.sample(movements, len(movements))
        self.image = {sight: dict.fromkeys(range(len(movements)), 0.5) for sight in movements}
        self.words = {meaning: {} for meaning in meanings}

    def learn(self, meaning, word, is_success):
        update(self.words[meaning], word, is_success)
        self.words[meaning] = {word: score for word, score in self.words[meaning].items() if score}

    def confirm(self, word, reading, readings):
        for meaning in readings:
            if meaning == reading:
                self.learn(meaning, word, True)
            else:
                del self.words[meaning][word]

    def is_sure(self):
        return sum(max(scores.values()) for scores in self.image.values()) > 0.75 * len(self.image)


class Game:
    """A command is (verb, target), or (posture, None)."""

    def __init__(
        self,
        robots,
        postures,
        things,
        places,
        seed,
        side,
        held_out=(),
        mirror=True,
        noise=0.02,
        whole=False,
    ):
        self.rng, self.noise, self.mirror, self.whole = random.Random(seed), noise, mirror, whole
        self.things = things
        verbs = VERBS[: 3 if things else 2 if places else 0]
        self.commands = [(posture, None) for posture in postures]
        self.commands += [
            (v, t) for t in (*places, *things) for v in verbs if v != "pick up" or t in things
        ]
        self.practised = [c for c in self.commands if f"{c[0]} the {c[1]}" not in held_out]
        movements = [*postures, *verbs]
        self.positions = [self.commands] if whole else [movements, [*places, *things]]
        self.cells = list(itertools.product(range(side), repeat=2))
        free = self.rng.sample(self.cells, robots + len(things) + len(places))
        self.spots = {target: free.pop() for target in (*places, *things)}
        meanings = [meaning for position in self.positions for meaning in position]
        self.team = [Robot(cell, movements, meanings, self.rng) for cell in free]
        self.standing = {robot.cell: robot for robot in self.team}
        self.carried, self.now, self.invented = {}, 0, itertools.count()
        for robot in self.team if mirror else ():
            for motor in list(range(len(movements))) * 10:
                update(robot.image[self.see(robot.wiring[motor], movements)], motor, True)

    def see(self, truth, sights):
        if self.rng.random() < self.noise:
            return self.rng.choice([sight for sight in sights if sight != truth])
        return truth

    def best(self, scores):
        top = max(scores.values())
        return self.rng.choice([option for option, score in scores.items() if score == top])

    def parts(self, command):
        return [command] if self.whole else [part for part in command if part is not None]

    # The world.

    def allows(self, robot, verb, target):
        if verb not in VERBS:
            return robot.pose != (verb, None)
        if target not in self.spots:
            return False
        if verb == "pick up":
            return target in self.things and robot.holding is None
        return robot.cell != self.spots[target] if verb == "go to" else robot.pose != (verb, target)

    def nearest(self, cell, taken):
        free = (other for other in self.cells if other not in taken)
        return min(free, key=lambda other: max(abs(other[0] - cell[0]), abs(other[1] - cell[1])))

    def walk(self, robot, cell):
        del self.standing[robot.cell]
        if other := self.standing.get(cell):
            tried = [one for one in self.rng.choices(self.cells, k=4) if one not in self.standing]
            other.cell = tried[0] if tried else robot.cell
            self.standing[other.cell] = other
        robot.cell, self.standing[cell] = cell, robot

    def put_down(self, thing):
        if thing in self.carried:
            holder, taken = self.carried.pop(thing)[0], self.spots.values()
            self.spots[thing] = (
                self.nearest(holder.cell, taken) if holder.cell in taken else holder.cell
            )
            holder.holding = None

    def clear_the_way(self, robot, verb, target):
        if not self.allows(robot, verb, target):
            robot.pose = None
            self.put_down(robot.holding)
            self.put_down(target)
        if not self.allows(robot, verb, target):
            self.walk(robot, self.nearest(robot.cell, self.standing))

    def act(self, robot, motor, target):
        verb = robot.wiring[motor]
        if not self.allows(robot, verb, target):
            return None
        command = verb, target if verb in VERBS else None
        robot.pose = None if verb in ("go to", "pick up") else command
        if robot.pose is None:
            self.walk(robot, self.spots[target])
        if verb == "pick up":
            del self.spots[target]
            robot.holding, self.carried[target] = target, (robot, self.now)
        return command

    # A game.

    def play(self):
        """Whether it succeeded, and whether the speaker thought so."""
        self.now += 1
        for thing in [thing for thing, (_, since) in self.carried.items() if since == self.now - 5]:
            self.put_down(thing)
        speaker, hearer = self.rng.sample(self.team, 2)
        wishes = self.rng.choices(self.practised, k=8)
        wish = next((one for one in wishes if self.allows(hearer, *one)), wishes[0])
        self.clear_the_way(hearer, *wish)

        said = []
        for meaning in self.parts(wish):
            speaker.words[meaning] = speaker.words[meaning] or {next(self.invented): 0.5}
            said.append(self.best(speaker.words[meaning]))
        readings = [
            {
                meaning: hearer.words[meaning][word]
                for meaning in position
                if word in hearer.words[meaning]
            }
            for word, position in zip(said, self.positions, strict=False)
        ]
        taken = [self.best(found) if found else None for found in readings]
        done = motor = None
        if None not in taken:
            sight, target = taken[0] if self.whole else [*taken, None][:2]
            motor = self.best(hearer.image[sight])
            done = self.act(hearer, motor, target)

        seen = self.see(done, self.commands)
        blamed = self.rng.randrange(len(said)) if seen is None else None
        for place, (meaning, word) in enumerate(zip(self.parts(wish), said, strict=True)):
            if (
                seen == wish
                or place == blamed
                or (seen and self.parts(seen)[place : place + 1] != [meaning])
            ):
                speaker.learn(meaning, word, seen == wish)
        if seen != wish:
            understood = self.demonstrate(speaker, hearer, wish, said, taken, readings)
            if motor is not None and (understood or (not self.mirror and hearer.is_sure())):
                update(hearer.image[sight], motor, False)
        elif motor is not None:
            update(hearer.image[sight], motor, True)
            for lesson in zip(said, taken, readings, strict=True):
                hearer.confirm(*lesson)
        return done == wish, seen == wish

    def demonstrate(self, speaker, hearer, wish, said, taken, readings):
        """Gives whether the hearer finds that it had understood."""
        self.clear_the_way(speaker, *wish)
        shown = self.act(speaker, self.best(speaker.image[wish[0]]), wish[1])
        watched = self.see(shown, self.commands)
        if watched is None or len(self.parts(watched)) != len(said):
            return False
        for meaning, word, reading, found in zip(
            self.parts(watched), said, taken, readings, strict=True
        ):
            if reading == meaning:
                hearer.confirm(word, reading, found)
                continue
            if word in hearer.words[meaning]:
                hearer.learn(meaning, word, True)
            else:
                hearer.words[meaning][word] = 0.5
            if reading is not None:
                hearer.learn(reading, word, False)
        return self.parts(watched) == taken


def like(game, seed):
    """A plain game with the parameters of an `ActionGame`."""
    things = [name for name, landmark in game.landmarks.items() if landmark.is_thing]
    places = [name for name in game.landmarks if name not in things]
    postures = [f"posture {number}" for number in range(game.postures)]
    options = game.emerged.held_out, game.mirror, game.perceptual_noise, game.utterance == "whole"
    return Game(game.population, postures, things, places, seed, game.grid.width, *options)
