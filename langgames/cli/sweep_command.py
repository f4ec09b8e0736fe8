"""`langgames sweep`."""

import argparse
import os
from pathlib import Path

from langgames.cli import flags
from langgames.experiments import Study, sweep
from langgames.experiments.sweeping import SweepSettings


def main(parser: argparse.ArgumentParser, words: list[str]) -> None:
    parser.description = "A parameter given as a list, such as --population 10,100,1000, is varied."
    flags.add_declared(parser, SweepSettings)
    game, keywords, options = flags.parse(parser, words, ", ".join(Study.FILES))
    vary = {
        name: [value.strip() for value in text.split(",")]
        for name, text in keywords.items()
        if "," in text and not os.path.isfile(text)  # noqa: PTH113 (Path raises on a long list)
    }
    fixed = {name: text for name, text in keywords.items() if name not in vary}
    fixed |= {k: v for k, v in vars(options).items() if k in SweepSettings.model_fields}
    study = sweep(game, vary, rng=options.seed, out=options.out, **fixed)
    flags.notify(study.notices)
    print(study)
    if options.plot:
        study.plot(path=options.plot)
    saved = [Path(options.out, name) for name in Study.FILES if options.out]
    flags.notify(f"Saved {path}" for path in (*saved, options.plot) if path)
