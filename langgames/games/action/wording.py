"""The action game's transcript."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from langgames.games.action.repertoire import Repertoire
from langgames.games.spelling import Spellings
from langgames.population.meetings import SILENCE


class ActionWording(NamedTuple):
    repertoire: Repertoire
    spellings: Spellings

    def columns(self, lines: np.ndarray) -> dict[str, Any]:
        commands = np.array([*self.repertoire.commands, "do nothing"], object)  # NONE is the last
        shown, watched = (
            np.where(lines["was_shown"], commands[lines[name]], None)
            for name in ("shown", "watched")
        )
        return {
            "topic": commands[lines["topic"]],
            "said": self._utterances(lines["said"], lines["second_said"]),
            "heard": self._utterances(lines["heard"], lines["second_heard"]),
            "act": commands[lines["act"]],
            "seen": commands[lines["seen"]],
            "shown": shown,
            "watched": watched,
            "perceived_success": lines["seen"] == lines["topic"],
        }

    def _utterances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        places, pairs = (
            pd.MultiIndex.from_arrays([first, second]).factorize() if len(first) else (first, [])
        )
        said = [
            " ".join(self.spellings.of(word) for word in pair if word != SILENCE) or None
            for pair in pairs
        ]
        return np.array(said, object)[places]

    def sentence(self, dialogue: Any) -> str:
        return " ".join(self.scenes(dialogue))

    def scenes(self, dialogue: Any) -> list[str]:
        """The request, the hearer's answer, and any demonstration."""
        speaker, hearer = f"Robot {dialogue.speaker}", f"Robot {dialogue.hearer}"
        wish = f"{speaker} wants robot {dialogue.hearer} to {dialogue.topic}"
        if pd.isna(dialogue.said):
            return [f"{wish}, but has no words for it."]
        slip = f'hears "{dialogue.heard}" and ' * (dialogue.heard != dialogue.said)
        answer = f"{hearer} {slip}{_does(dialogue.act)}."
        if dialogue.seen != dialogue.act:
            answer += f" To robot {dialogue.speaker} it looks as if it {_does(dialogue.seen)}."
        scenes = [f'{wish}, and says "{dialogue.said}".', answer]
        if dialogue.perceived_success:
            return [scenes[0], f"{answer} {speaker} nods."]
        showing = f"{speaker} shakes its head and shows how: it {_does(dialogue.shown)}"
        showing += " by mistake" * (dialogue.shown != dialogue.topic) + "."
        if dialogue.watched != dialogue.shown:
            showing += f" To robot {dialogue.hearer} it looks as if it {_does(dialogue.watched)}."
        return [*scenes, showing]


def _does(command: str) -> str:
    verb, space, rest = command.partition(" ")
    return verb + ("es" if verb.endswith("o") else "s") + space + rest
