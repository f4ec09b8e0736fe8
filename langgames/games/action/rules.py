"""One game: a command, what the hearer does, and on failure a demonstration."""

from typing import NamedTuple

import numpy as np

from langgames.draws import CHOICE_BITS, below, random_bits, uniform
from langgames.games.action.bodies import Bodies, misperceived
from langgames.games.action.ear import Ear
from langgames.games.action.repertoire import Commands
from langgames.games.action.survey import Survey
from langgames.games.action.world import NONE, World
from langgames.games.inventories import Inventories
from langgames.games.ledger import CONSENSUS, OPEN, Ledger
from langgames.games.rounds import OUT_OF_ROOM, PLAYED, Stretch
from langgames.games.words_in_use import WordsInUse
from langgames.population.meetings import SILENCE, Meetings, line_with
from learning.compiler import apart
from learning.minds import Minds, learns
from learning.selection import choose_best

# `topic` is the command, and `act` what the hearer did. `seen` is what the speaker made of that,
# `shown` what it then did itself, and `watched` what the hearer made of that. NONE is nothing.
LINE = line_with(
    second_said=np.int64,
    second_heard=np.int64,
    seen=np.int32,
    shown=np.int32,
    watched=np.int32,
    was_shown=np.bool_,
)

# What is known of each word of the utterance under way.
WORD = np.dtype(
    [
        (name, np.int64)
        for name in ("meaning", "place", "said", "heard", "readings", "reading", "crowded")
    ]
)

_REDRAWS = 8  # of a command that the world forbids

# The purposes of a game's draws. The last three take several.
HEARERS_WALK, SPEAKERS_WALK, _HEARERS_MOTOR, _SPEAKERS_MOTOR, _SEEING, _WATCHING, _BLAMING = range(
    7
)
_SAYING, _READING, _ASKING = 7, 9, 11


class ActionRules(NamedTuple):
    """Robot r's words for meaning m are inventory `m * population + r`."""

    world: World
    commands: Commands
    bodies: Bodies
    inventories: Inventories
    in_use: WordsInUse  # by position in the utterance; empty without noise
    ear: Ear
    surveyor: Survey
    words: np.ndarray  # two WORDs
    latest: np.ndarray  # one LINE
    learning: (
        int  # bits: the speaker learns from a success, and from a failure; the hearer likewise
    )
    has_mirror: bool
    threshold: float

    def prepare(self, meetings: Meetings, count: int) -> None:
        pass

    @apart
    def play(self, minds: Minds, meetings: Meetings, stretch: Stretch) -> tuple[int, int]:
        """Where this runs out of room, nothing has happened that playing on would do twice."""
        line = self.latest[0]
        for i in range(stretch.first, stretch.last):
            for position in range(2):  # so that any inventory can take a word later
                if not self.inventories.reserve(self.words[position]["crowded"]):
                    return i, OUT_OF_ROOM
            now = stretch.base + i
            key = random_bits(meetings.keys.learning, now)
            line["speaker"], line["hearer"] = meetings.speakers[i], meetings.hearers[i]
            self.world.tire(now)
            line["topic"] = self.ask(line["hearer"], meetings.topic[i], key)
            length = self.speak(minds, meetings, now, key)
            if length < 0:
                return i, OUT_OF_ROOM
            sight, motor = self.obey(minds, meetings, length, now, key)
            line["seen"] = self.perceive(line["act"], uniform(key, _SEEING)) if length else NONE
            meetings.won[i] = line["success"] = line["act"] == line["topic"]
            meetings.perceived[i] = line["seen"] == line["topic"]
            line["shown"] = line["watched"] = NONE
            line["was_shown"] = length > 0 and not meetings.perceived[i]
            self.speaker_learns(minds, meetings, length, key)
            if line["was_shown"]:
                self.demonstrate(now, key)
            self.hearer_learns(minds, meetings, length, sight, motor)
            if meetings.is_overheard(minds):
                meetings.lines[now & (len(meetings.lines) - 1)] = line
        return stretch.last, PLAYED

    def ask(self, hearer: int, topic: int, key: np.uint64) -> int:
        """A practised command that the hearer can carry out as things stand."""
        commands, command = self.commands, self.commands.practised[topic]
        for attempt in range(_REDRAWS):
            if self.world.allows(hearer, commands.movements[command], commands.targets[command]):
                return command
            command = commands.practised[below(key, _ASKING + attempt, len(commands.practised))]
        command = commands.practised[topic]
        self.world.clear_the_way(
            hearer, commands.movements[command], commands.targets[command], key
        )
        return command

    def speak(self, minds: Minds, meetings: Meetings, now: int, key: np.uint64) -> int:
        """Fill `words`. Gives how many: 0 from a frozen robot that lacks one, −1 for no room."""
        line, held, length = self.latest[0], self.inventories, 0
        kind, serials = meetings.kind(minds, line["speaker"]), held.vocabulary.serials
        line["said"] = line["heard"] = line["second_said"] = line["second_heard"] = SILENCE
        while length < 2 and self.commands.parts[2 * line["topic"] + length] != NONE:
            word = self.words[length]
            word["meaning"] = self.commands.parts[2 * line["topic"] + length]
            shelf = word["meaning"] * meetings.population + line["speaker"]
            if held.size(shelf) == 0:
                if not learns(kind):
                    return 0
                if not self.in_use.invent(
                    held, minds, kind, shelf, length, meetings.is_noisy(minds)
                ):
                    return -1
            word["place"] = 0
            if held.size(shelf) > 1:
                bits = np.int64(random_bits(key, _SAYING + length) >> np.uint64(64 - CHOICE_BITS))
                word["place"] = held.choose(minds, kind, shelf, int(bits))
            word["said"] = word["heard"] = held.word(shelf, word["place"])
            length += 1
        for position in range(length):
            if meetings.mishears(minds, 2 * now + position):
                held.vocabulary.distinct()
                confusion = random_bits(meetings.keys.confusion, 2 * now + position)
                word = self.words[position]
                word["heard"] = self.in_use.other_than(
                    held.vocabulary, position, word["said"], confusion
                )
        line["said"] = serials[self.words[0]["said"]]
        line["heard"] = serials[self.words[0]["heard"]]
        if length == 2:
            line["second_said"] = serials[self.words[1]["said"]]
            line["second_heard"] = serials[self.words[1]["heard"]]
        return length

    def obey(
        self, minds: Minds, meetings: Meetings, length: int, now: int, key: np.uint64
    ) -> tuple[int, int]:
        """The hearer acts if it knows every word. Gives what it meant, and its motor command."""
        line, commands, known = self.latest[0], self.commands, 0
        hearer, sight, target = line["hearer"], NONE, NONE
        for position in range(length):
            word = self.words[position]
            weights = self.ear.look_up(
                self.inventories, commands, minds, hearer, position, word["heard"]
            )
            word["readings"], word["reading"] = len(weights), NONE
            if len(weights):
                best = (
                    choose_best(weights, uniform(key, _READING + position))
                    if len(weights) > 1
                    else 0
                )
                word["reading"], known = commands.meanings(position)[0] + best, known + 1
                meaning = self.ear.meanings[word["reading"]]
                sight = max(sight, commands.moves[meaning])
                target = max(target, commands.aims[meaning])
        line["act"] = NONE
        if known == 0 or known < length:
            return NONE, NONE
        motor = self.bodies.choose(hearer, sight, uniform(key, _HEARERS_MOTOR))
        line["act"] = self.move(hearer, motor, target, now, random_bits(key, HEARERS_WALK))
        return sight, motor

    def move(self, robot: int, motor: int, target: int, now: int, key: np.uint64) -> int:
        movement, target = self.world.act(
            robot, self.bodies.movement(robot, motor), target, now, key
        )
        return self.commands.number(movement, target)

    def perceive(self, command: int, draw: float) -> int:
        return misperceived(command, len(self.commands.movements), self.bodies.misperception, draw)

    def demonstrate(self, now: int, key: np.uint64) -> None:
        line, walk = self.latest[0], random_bits(key, SPEAKERS_WALK)
        sight, target = self.commands.movements[line["topic"]], self.commands.targets[line["topic"]]
        self.world.clear_the_way(line["speaker"], sight, target, walk)
        motor = self.bodies.choose(line["speaker"], sight, uniform(key, _SPEAKERS_MOTOR))
        line["shown"] = self.move(line["speaker"], motor, target, now, walk)
        line["watched"] = self.perceive(line["shown"], uniform(key, _WATCHING))

    # Learning. Each robot uses only what it said, heard and saw, and the speaker's nod.

    def is_taught(self, bit: int, is_success: bool) -> bool:
        return self.learning >> (bit + int(not is_success)) & 1 == 1

    @apart
    def learn(self, minds: Minds, kind: int, shelf: int, place: int, reward: float) -> None:
        self.inventories.learn(minds, kind, shelf, place, reward)

    def speaker_learns(self, minds: Minds, meetings: Meetings, length: int, key: np.uint64) -> None:
        """A failure counts against the words whose part the speaker did not see done.

        If it saw nothing, it blames one at random: blaming both keeps large teams from agreeing.
        """
        line = self.latest[0]
        kind, is_success = meetings.kind(minds, line["speaker"]), line["seen"] == line["topic"]
        for position in range(length if learns(kind) and self.is_taught(0, is_success) else 0):
            word = self.words[position]
            if line["seen"] == NONE:
                is_blamed = position == below(key, _BLAMING, length)
            else:
                is_blamed = self.commands.parts[2 * line["seen"] + position] != word["meaning"]
            if is_success or is_blamed:
                shelf = word["meaning"] * meetings.population + line["speaker"]
                self.learn(minds, kind, shelf, word["place"], 1.0 if is_success else 0.0)

    def hearer_learns(
        self, minds: Minds, meetings: Meetings, length: int, sight: int, motor: int
    ) -> None:
        line = self.latest[0]
        hearer, kind = line["hearer"], meetings.kind(minds, line["hearer"])
        if not learns(kind):
            return
        if not line["was_shown"]:
            if motor != NONE:
                self.bodies.learn(hearer, sight, motor, 1.0)
            for position in range(length if motor != NONE and self.is_taught(2, True) else 0):
                self.confirm(minds, meetings, kind, position)
            return
        understood = 0
        if line["watched"] != NONE and (self.commands.parts[2 * line["watched"] + 1] != NONE) == (
            length == 2
        ):
            for position in range(length):
                understood += int(self.correct(minds, meetings, kind, position))
        # A team with no mirror can all confuse the same two movements, and then demonstrations
        # seem to blame only the words. So there a robot that is sure of itself doubts its body too.
        if motor != NONE and (
            understood == length or (not self.has_mirror and self.bodies.is_sure(hearer))
        ):
            self.bodies.learn(hearer, sight, motor, 0.0)

    def confirm(self, minds: Minds, meetings: Meetings, kind: int, position: int) -> None:
        """The word's meaning is reinforced, and its other meanings are forgotten."""
        word, first = self.words[position], self.commands.meanings(position)[0]
        for at in range(first, first + word["readings"]):
            shelf = self.ear.meanings[at] * meetings.population + self.latest[0]["hearer"]
            if at == word["reading"]:
                self.learn(minds, kind, shelf, self.ear.places[at], 1.0)
            else:
                self.inventories.drop(shelf, self.ear.places[at])

    def correct(self, minds: Minds, meetings: Meetings, kind: int, position: int) -> bool:
        """Tie a word to its part of the demonstration. Gives whether it had been taken for that."""
        line, word, held = self.latest[0], self.words[position], self.inventories
        meaning, reading = self.commands.parts[2 * line["watched"] + position], word["reading"]
        if reading != NONE and self.ear.meanings[reading] == meaning:
            if self.is_taught(2, True):
                self.confirm(minds, meetings, kind, position)
            return True
        shelf = meaning * meetings.population + line["hearer"]
        place = held.find(shelf, word["heard"])
        if place >= held.size(shelf):
            held.adopt(minds, kind, shelf, word["heard"])
            word["crowded"] = shelf
        elif self.is_taught(2, True):
            self.learn(minds, kind, shelf, place, 1.0)
        if reading != NONE and self.is_taught(2, False):
            shelf = self.ear.meanings[reading] * meetings.population + line["hearer"]
            self.learn(minds, kind, shelf, self.ear.places[reading], 0.0)
        return False

    def renew(self, minds: Minds, meetings: Meetings, robot: int, newcomer: int) -> None:
        for shelf in range(robot, len(self.inventories.shelves), meetings.population):
            self.inventories.clear(shelf)
        self.world.relax(robot)
        self.bodies.give(robot, random_bits(meetings.keys.start, newcomer), self.has_mirror)

    # Measures.

    def verdict(self, minds: Minds, meetings: Meetings, now: int) -> int:
        if not self.surveyor.share_words(self, minds, meetings):
            return OPEN
        is_sure = self.surveyor.expected(self, minds, meetings, False)[0] >= self.threshold
        return CONSENSUS if is_sure else OPEN

    def tally(self, minds: Minds, meetings: Meetings, ledger: Ledger, number: int) -> None:
        row, vocabulary = ledger.rows[number], self.inventories.vocabulary
        row["perceived_efficiency"], row["cumulative_perceived_efficiency"] = (
            ledger.perceived_efficiencies(meetings)
        )
        row["words"], row["distinct_words"] = vocabulary.words(), vocabulary.distinct()
        row["peak_words"] = vocabulary.peak()
        row["synonymy"] = vocabulary.words() / meetings.population / self.commands.needed
        row["expected_efficiency"] = row["agreement"] = np.nan
        row["held_out_efficiency"] = row["body_knowledge"] = np.nan

    def survey(self, minds: Minds, meetings: Meetings, row: np.void) -> None:
        row["expected_efficiency"], row["held_out_efficiency"] = self.surveyor.expected(
            self, minds, meetings, True
        )
        row["agreement"], knowledge = self.surveyor.agreement(self, minds, meetings), 0.0
        for robot in range(meetings.population):
            knowledge += self.bodies.knowledge(robot)
        row["body_knowledge"] = knowledge / meetings.population

    def survey_reads(self, meetings: Meetings) -> int:
        """In reads of about a fifth of a game, which is longer here than elsewhere."""
        a_pair = 2 * self.inventories.vocabulary.words() // meetings.population
        return self.surveyor.pairs(meetings) * a_pair + len(self.inventories.shelves)
