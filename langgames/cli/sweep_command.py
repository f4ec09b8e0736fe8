"""`langgames sweep`."""

import argparse
import itertools
import os
from pathlib import Path

from langgames.cli import flags
from langgames.experiments import Study, sweep
from langgames.experiments.sweeping import SweepSettings


def main(parser: argparse.ArgumentParser, words: list[str]) -> None:
    parser.description = (
        "A parameter given as a list, such as --population 10,100,1000, is varied. "
        "One that is itself a list is varied in brackets, as in [1,0],[0,1]."
    )
    flags.add_declared(parser, SweepSettings)
    game, keywords, options = flags.parse(parser, words, ", ".join(Study.FILES))
    listed = {
        name: _values(text, game.Parameters.takes_list(name)) for name, text in keywords.items()
    }
    vary = {name: values for name, values in listed.items() if len(values) > 1}
    fixed = {name: text for name, text in keywords.items() if name not in vary}
    fixed |= {k: v for k, v in vars(options).items() if k in SweepSettings.model_fields}
    study = sweep(game, vary, rng=options.seed, out=options.out, **fixed)
    flags.notify(study.notices)
    print(study)
    if options.plot:
        study.plot(path=options.plot)
    saved = [Path(options.out, name) for name in Study.FILES if options.out]
    flags.notify(f"Saved {path}" for path in (*saved, options.plot) if path)


def _values(text: str, takes_list: bool) -> list[str]:
    """`text`, split at the commas that stand outside brackets."""
    is_one = "->" in text or (takes_list and not text.startswith("["))
    if is_one or os.path.isfile(text):  # noqa: PTH113 (Path raises on a long list)
        return [text]
    depths = itertools.accumulate((mark == "[") - (mark == "]") for mark in text)
    marked = (
        "\0" if mark == "," and not depth else mark
        for mark, depth in zip(text, depths, strict=True)
    )
    return [value.strip() for value in "".join(marked).split("\0")]
