"""A grammar and a scene that suit each other: all that a team's games have in common."""

import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from langgames.games.grammar import coverage
from langgames.games.grammar.notation import Grammar, Production, fault, is_word, quoted, written
from langgames.games.grammar.rulebook import Rulebook
from langgames.games.grammar.scene import (
    QUALITIES,
    Scene,
    in_play,
    kind_of,
    random_scene,
    slots_for,
)
from langgames.games.grammar.syntax import ABANDONED, END, MOST_DEPTH, MOST_WORDS, Syntax, replayed
from learning import ParameterError

MOST_SITUATIONS = 1000


class Setting:
    def __init__(self, book: Rulebook, scene: Scene, count: int, seed: int, is_drawn: bool) -> None:
        self.book, self.scene = book, scene
        self.situations = in_play(scene, count, seed, is_drawn)
        numbers = {slot: number for number, slot in enumerate(book.slots)}

        def number(symbol: str) -> int:
            return numbers.setdefault(symbol, len(numbers))

        heads = {head: -2 - place for place, head in enumerate(book.heads)}
        bodies = [(book.start,), *(production.body for production in book.productions)]
        coded = [
            [*(heads.get(symbol) or number(symbol) for symbol in body), END] for body in bodies
        ]
        fillers, everywhere = (
            np.array(
                [
                    [number(quoted(words[slot])) for slot in book.slots]
                    for words in map(scene.words, situations)
                ],
                np.int32,
            )
            for situations in (self.situations, scene.situations)
        )
        self.words = tuple(symbol[1:-1] if is_word(symbol) else symbol for symbol in numbers)
        self._identifying = coverage.identifying(fillers, everywhere)
        sizes, kinds = [len(own) for own in book.heads.values()], list(map(kind_of, book.slots))
        self._tables = (
            np.cumsum([0, *sizes], dtype=np.int32),
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            np.flatnonzero(np.repeat(sizes, sizes) > 1),
            np.cumsum(np.repeat(sizes, sizes) > 1) - 1,
            np.cumsum([len(body) for body in coded[:-1]], dtype=np.int32),
            np.concatenate(coded, dtype=np.int32),
            len(book.slots),
            fillers.ravel(),
            np.array([kinds.index(kind) for kind in kinds], np.int32),
            self._identifying.ravel(),
            book.most_choices,
        )
        self.choices = {
            head: span for head, span in book.spans().items() if len(book.heads[head]) > 1
        }
        self.columns = tuple(f"chance[{one}]" for head in self.choices for one in book.heads[head])

    def syntax(self) -> Syntax:
        """With working space of its own."""
        return Syntax(*self._tables, np.zeros(MOST_WORDS, np.int32), np.zeros(MOST_DEPTH, np.int32))

    # What can be said.

    def check_identifiable(self, usable: Sequence[Production], title: str, line: int) -> None:
        sets = [slots for slots, _ in coverage.fullest(self.book, usable)[self.book.start]]
        if not sets:
            raise fault(title, line, "its productions expand without end, or past the limits")
        for number in np.flatnonzero(~self._identifying[:, sets].any(axis=1))[:1]:
            situation = self.situations[number]
            words, mentioned = self.scene.words(situation), max(sets, key=int.bit_count, default=0)
            said = [slot for bit, slot in enumerate(self.book.slots) if mentioned >> bit & 1]
            rivals = (other for other in self.scene.situations if other != situation)
            rival = next(o for o in rivals if all(self.scene.words(o)[s] == words[s] for s in said))
            telling = [
                slot for slot, word in self.scene.words(rival).items() if word != words[slot]
            ]
            mend = (
                f"Let a sentence mention {' or '.join(telling):.200} too, without quotes"
                if telling
                else "Give the objects an attribute in which they differ"
            )
            other = str(rival) if telling else "another just like it"
            raise fault(
                title,
                line,
                f"no sentence can identify the situation {situation}, or tell it from {other}, "
                f"within {MOST_WORDS} words. " + mend,
            )

    @functools.cached_property
    def convention(self) -> list[Production] | None:
        """A production for each nonterminal that identifies all: [] if none can, None if unsure."""
        return self.fixed_grammar(self.book.productions)

    def fixed_grammar(self, usable: Sequence[Production]) -> list[Production] | None:
        suffices = np.all(self._identifying, axis=0)
        return coverage.fixed_grammar(self.book, usable, lambda slots: bool(suffices[slots]))

    # Showing it.

    def template(self, chosen: np.ndarray) -> tuple[int, ...] | None:
        """The symbols that these choices derive; None for a derivation past the limits."""
        syntax = self.syntax()
        draft = replayed(syntax, chosen.copy())
        return (
            None
            if draft.nonterminal == ABANDONED
            else tuple(syntax.template[: draft.length].tolist())
        )

    def sentence(self, template: Sequence[int] | None, situation: int) -> str | None:
        if template is None:
            return None
        words, slots = self.scene.words(self.situations[situation]), len(self.book.slots)
        return " ".join(words[self.words[s]] if s < slots else self.words[s] for s in template)

    def is_identified(self, template: Sequence[int] | None, situation: int) -> bool:
        mentioned = sum(
            1 << symbol for symbol in set(template or ()) if symbol < len(self.book.slots)
        )
        return bool(self._identifying[situation, mentioned])

    def pcfg(self, chances: np.ndarray) -> str:
        """A chance for each production, as a PCFG. Each slot has its words, by their frequency."""
        table = self.book.by_choice(chances.tolist())
        for slot in self.book.slots:
            counts = Counter(quoted(self.scene.words(one)[slot]) for one in self.situations)
            table[slot] = {word: count / len(self.situations) for word, count in counts.items()}
        return written(table)


def setting_of(grammar: Grammar, scene: Scene | None, situations: int, seed: int) -> Setting:
    """Raises `ParameterError` unless the grammar can identify each situation."""
    return _setting(grammar, grammar.name, scene, situations, seed)


@functools.lru_cache(maxsize=32)
def _setting(grammar: Grammar, _: str, scene: Scene | None, situations: int, seed: int) -> Setting:
    book = Rulebook(grammar, scene.slots if scene else slots_for(QUALITIES))
    if scene:
        if situations > len(scene.situations):
            raise ParameterError(
                f"The scene has {len(scene.situations):,} situations, and {situations:,} are "
                "asked for: ask for fewer, or put in more objects."
            )
        setting = Setting(book, scene, situations, seed, False)
    else:
        setting = Setting(
            book, random_scene(situations, _twins(book), seed), situations, seed, True
        )
    usable = [production for production in book.productions if production.chance != 0]
    setting.check_identifiable(usable, book.title, book.productions[0].line)
    return setting


def _twins(book: Rulebook) -> list[str]:
    """The attributes in which drawn objects differ, so that a grammar's adjectives have work."""
    named = [name for name in QUALITIES if set(slots_for([name])) - {"RELATION"} <= set(book.slots)]
    for attributes in (named, named[:1]) if named else ():
        wanted = set(slots_for(attributes)) - {"RELATION"}
        bits = sum(1 << book.slots.index(slot) for slot in wanted)
        if coverage.fixed_grammar(book, book.productions, lambda slots, b=bits: slots & b == b):  # type: ignore[misc]
            return attributes
    return []
