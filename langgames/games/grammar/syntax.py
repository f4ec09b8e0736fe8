"""A grammar and a scene as arrays, and the making of a sentence from them."""

from typing import NamedTuple

import numpy as np

MOST_WORDS = 64
MOST_DEPTH = 64
MOST_STEPS = 256  # productions in a derivation

END = -1  # of a body; below it are the nonterminals, from −2 down
FINISHED, ABANDONED = -1, -2  # in place of a draft's nonterminal
FAILED = 0  # in place of a fingerprint


class Draft(NamedTuple):
    """A leftmost derivation, as far as its next choice."""

    nonterminal: int  # whose production is to be chosen
    depth: int
    length: int  # of `Syntax.template`
    steps: int
    choices: int  # made so far
    mentioned: int  # a bit for each slot in the template


class Syntax(NamedTuple):
    """A symbol from 0 on is a slot, and from `slots` on a word.

    A derivation gives a template of such symbols, which a situation fills to make a sentence.
    """

    first: np.ndarray  # by nonterminal, and one more: its first production
    owners: np.ndarray  # by production: its nonterminal
    rivals: np.ndarray  # the productions that are not alone
    rival_numbers: np.ndarray  # by production: its place among those
    bodies: np.ndarray  # by production: where it starts in `symbols`
    symbols: np.ndarray  # the start symbol, then each body, each with an END
    slots: int
    fillers: np.ndarray  # by situation and slot: the word
    kinds: np.ndarray  # by slot: the first that takes the same words
    identifying: np.ndarray  # by situation and set of slots: whether those single it out
    most_choices: int  # in a derivation
    template: np.ndarray  # working space
    returns: np.ndarray  # likewise: where each unfinished body goes on

    def options(self, nonterminal: int) -> int:
        return int(self.first[nonterminal + 1] - self.first[nonterminal])

    def begin(self) -> Draft:
        return self.go_on(0, Draft(0, 0, 0, 0, 0, 0), 0)

    def expand(self, draft: Draft, choice: int, chosen: np.ndarray) -> Draft:
        """Take a production of the draft's nonterminal, and note it in `chosen`."""
        production = chosen[draft.choices] = self.first[draft.nonterminal] + choice
        return self.go_on(int(self.bodies[production]), draft, draft.choices + 1)

    def go_on(self, at: int, draft: Draft, choices: int) -> Draft:
        _, depth, length, steps, _, mentioned = draft
        while True:
            symbol, at = int(self.symbols[at]), at + 1
            if symbol >= 0 and length < MOST_WORDS:
                self.template[length], length = symbol, length + 1
                mentioned |= int(symbol < self.slots) << (symbol & 31)
            elif symbol == END and depth > 0:
                depth -= 1
                at = int(self.returns[depth])
            elif symbol == END:
                return Draft(FINISHED, 0, length, steps, choices, mentioned)
            elif symbol >= 0 or depth == MOST_DEPTH or steps == MOST_STEPS:
                return Draft(ABANDONED, 0, 0, steps, choices, 0)
            else:
                self.returns[depth], nonterminal = at, -2 - symbol
                depth, steps = depth + 1, steps + 1
                if self.options(nonterminal) > 1:
                    return Draft(nonterminal, depth, length, steps, choices, mentioned)
                at = int(self.bodies[self.first[nonterminal]])

    def identifies(self, draft: Draft, situation: int) -> bool:
        """Whether the template would make another sentence for every other situation."""
        return self.identifying[situation << self.slots | draft.mentioned]

    def word(self, place: int, situation: int) -> int:
        symbol = int(self.template[place])
        return int(self.fillers[situation * self.slots + symbol]) if symbol < self.slots else symbol

    def fingerprint(self, draft: Draft, situation: int) -> int:
        """62 bits that stand for the situation and the sentence's words, in their order."""
        bits = np.uint64(situation << 32)
        for place in range(draft.length):
            bits = stirred(bits, self.word(place, situation))
        return as_fingerprint(bits)

    def outline(self, draft: Draft, situation: int) -> int:
        """The same for the sentence with each slot's word blanked, but for its kind."""
        bits = np.uint64(situation << 32)
        for place in range(draft.length):
            symbol = int(self.template[place])
            bits = stirred(bits, int(self.kinds[symbol]) if symbol < self.slots else symbol)
        return as_fingerprint(bits)


def stirred(bits: np.uint64, word: int) -> np.uint64:
    bits = (bits + np.uint64(word + 1)) * np.uint64(0xBF58476D1CE4E5B9)
    return bits ^ bits >> np.uint64(32)


def as_fingerprint(bits: np.uint64) -> int:
    return int(np.int64(bits & np.uint64(2**63 - 1))) | 1


def replayed(syntax: Syntax, chosen: np.ndarray) -> Draft:
    """The derivation that made these choices, up to any END. It leaves its template in `syntax`."""
    draft = syntax.begin()
    while draft.nonterminal >= 0:
        if chosen[draft.choices] == END:
            return draft._replace(nonterminal=ABANDONED)
        draft = syntax.expand(
            draft, chosen[draft.choices] - syntax.first[draft.nonterminal], chosen
        )
    return draft
