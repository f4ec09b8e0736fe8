"""Each robot's pool of chromosomes, and its evolution."""

from typing import NamedTuple

import numpy as np

from langgames.draws import below, random_bits, uniform
from langgames.games.grammar.survey import PARSED, Portion
from langgames.games.grammar.syntax import ABANDONED, Draft, Syntax
from langgames.population.meetings import Meetings
from learning.compiler import apart
from learning.compiler.intrinsics import view
from learning.minds import Minds

CODON_VALUES = 2**15  # so many that no production is favoured by the modulo


class Pools(NamedTuple):
    """Grammatical evolution (Ryan, Collins and O'Neill 1998). A pool's first is its best."""

    genes: np.ndarray  # by robot, chromosome and codon
    size: int
    codons: int
    wraps: int
    tournament: int
    crossover: float
    mutation: float
    fitness: np.ndarray  # working space: of one robot's chromosomes
    offspring: np.ndarray

    def chromosome(self, robot: int, number: int) -> np.ndarray:
        return view(self.genes, (robot * self.size + number) * self.codons, self.codons)

    def decode(self, syntax: Syntax, robot: int, number: int, chosen: np.ndarray) -> Draft:
        """Each choice, leftmost first, is the next codon modulo the number of productions."""
        draft, genes = syntax.begin(), self.chromosome(robot, number)
        while draft.nonterminal >= 0:
            if draft.choices == self.codons * (self.wraps + 1):
                return Draft(ABANDONED, 0, 0, draft.steps, draft.choices, 0)
            choice = int(genes[draft.choices % self.codons]) % syntax.options(draft.nonterminal)
            draft = syntax.expand(draft, choice, chosen)
        return draft

    def generate(
        self,
        syntax: Syntax,
        minds: Minds,
        kind: int,
        robot: int,
        bits: np.uint64,
        chosen: np.ndarray,
    ) -> Draft:
        return self.decode(syntax, robot, 0, chosen)

    @apart
    def breed(self, robot: int, key: np.uint64) -> None:
        """Keep the fittest. Replace the rest by tournament, one-point crossover and mutation."""
        best, ties = 0, 0
        for number in range(self.size):
            ties = 0 if self.fitness[number] > self.fitness[best] else ties
            if self.fitness[number] >= self.fitness[best]:
                ties += 1
                best = number if below(key, self.size + number, ties) == 0 else best
        for child in range(self.size):
            lots, cut = random_bits(key, child), self.codons
            mother = best if child == 0 else self.winner(random_bits(lots, 0))
            father = mother
            if child > 0 and self.codons > 1 and uniform(lots, 1) < self.crossover:
                father, cut = self.winner(random_bits(lots, 2)), 1 + below(lots, 3, self.codons - 1)
            for place in range(self.codons):
                codon = self.chromosome(robot, mother if place < cut else father)[place]
                draw = uniform(lots, 4 + place)
                is_changed = child > 0 and draw < self.mutation
                self.offspring[child * self.codons + place] = (
                    int(draw / self.mutation * CODON_VALUES) if is_changed else codon
                )
        for at in range(len(self.offspring)):
            self.genes[robot * len(self.offspring) + at] = self.offspring[at]

    def winner(self, key: np.uint64) -> int:
        best = below(key, 0, self.size)
        for draw in range(1, self.tournament):
            rival = below(key, draw, self.size)
            best = rival if self.fitness[rival] > self.fitness[best] else best
        return best

    def renew(self, robot: int, key: np.uint64) -> None:
        for at in range(len(self.offspring)):
            self.genes[robot * len(self.offspring) + at] = below(key, at, CODON_VALUES)

    def shares(self, syntax: Syntax, robots: int, chosen: np.ndarray, out: np.ndarray) -> None:
        """Each production's share of its nonterminal's uses by the robots' best; else NaN."""
        out[:] = 0.0
        for robot in range(robots):
            for step in range(self.decode(syntax, robot, 0, chosen).choices):
                out[syntax.rival_numbers[chosen[step]]] += 1
        first = 0
        while first < len(out):
            last, uses = first + syntax.options(syntax.owners[syntax.rivals[first]]), 0.0
            for at in range(first, last):
                uses += out[at]
            for at in range(first, last):
                out[at] = out[at] / uses if uses else np.nan
            first = last

    # What a survey asks.

    def ready(self, syntax: Syntax, minds: Minds, meetings: Meetings, robot: int, how: int) -> None:
        pass

    @apart
    def portion(
        self, syntax: Syntax, robot: int, how: int, lot: int, lots: int, chosen: np.ndarray
    ) -> Portion:
        """A robot speaks by its best. Where that cannot parse, the rest of its pool have a vote."""
        draft = self.decode(syntax, robot, lot, chosen)
        return Portion(draft, lot + 1 if how == PARSED else lots, 1 / self.size if lot else 1.0)

    def sureness(
        self, syntax: Syntax, minds: Minds, meetings: Meetings, robot: int, chosen: np.ndarray
    ) -> float:
        return 1.0
