"""The transcript of a team that describes a scene."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from langgames.games.grammar.setting import Setting


class Phrasebook:
    """The derivations that a transcript has met, each numbered once."""

    def __init__(self) -> None:
        self.templates: list[tuple[int, ...] | None] = []
        self._numbers: dict[bytes, int] = {}

    def number(self, setting: Setting, derivations: np.ndarray) -> np.ndarray:
        keys = derivations.view(f"S{derivations.itemsize * derivations.shape[1]}").ravel()
        distinct, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        for key, first in zip(distinct.tolist(), firsts, strict=True):
            if key not in self._numbers:
                self._numbers[key] = len(self.templates)
                self.templates.append(setting.template(derivations[first]))
        return np.array([self._numbers[key] for key in distinct.tolist()], int)[places]


class GrammarWording(NamedTuple):
    setting: Setting
    phrasebook: Phrasebook
    in_chorus: bool

    def columns(self, lines: np.ndarray) -> dict[str, Any]:
        said, heard, identifies = self._sentences(lines, "said", "heard")
        columns = {"topic": lines["topic"], "said": said, "heard": heard, "identifies": identifies}
        if self.in_chorus:
            return columns | {"hearer": None, "success": lines["share"]}
        names = ("reply", "reply_heard", "reply_identifies")
        return columns | dict(
            zip(names, self._sentences(lines, "reply", "reply_heard"), strict=True)
        )

    def _sentences(self, lines: np.ndarray, numbers: str, slips: str) -> tuple[np.ndarray, ...]:
        setting, size = self.setting, len(self.setting.situations)
        codes, places = np.unique(lines[numbers] * size + lines["topic"], return_inverse=True)
        met = [(self.phrasebook.templates[code // size], code % size) for code in codes.tolist()]
        said = np.array([setting.sentence(*one) for one in met], object)[places]
        heard, vocabulary = said.copy(), setting.words[len(setting.book.slots) :]
        for at in np.flatnonzero(lines[slips]):
            words = said[at].split()
            for place, word in enumerate(words):
                if lines[slips][at] >> place & 1:
                    step = 1 + int(lines["act"][at]) // (place + 1) % (len(vocabulary) - 1)
                    words[place] = vocabulary[(vocabulary.index(word) + step) % len(vocabulary)]
            heard[at] = " ".join(words)
        return said, heard, np.array([setting.is_identified(*one) for one in met], bool)[places]

    def sentence(self, dialogue: Any) -> str:
        first = _told(dialogue.speaker, dialogue.said, dialogue.heard, dialogue.identifies)
        first += f" for situation {dialogue.topic}"
        if self.in_chorus and pd.isna(dialogue.success):
            return f"{first}, and hears nobody."
        if self.in_chorus:
            return f"{first}, and matches {dialogue.success:.0%} of those that it hears."
        second = _told(
            dialogue.hearer, dialogue.reply, dialogue.reply_heard, dialogue.reply_identifies
        )
        return f"{first}. {second}: {'a match' if dialogue.success else 'no match'}."


def _told(robot: Any, said: Any, heard: Any, identifies: bool) -> str:
    if pd.isna(said):
        return f"Robot {robot} gives up a sentence that grew too long"
    remarks = [f'heard as "{heard}"'] * (heard != said) + ["too vague"] * (not identifies)
    return f'Robot {robot} says "{said}"' + f" ({', '.join(remarks)})" * bool(remarks)
