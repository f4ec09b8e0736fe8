"""`langgames run`."""

import argparse
import json

from langgames import files
from langgames.cli import flags
from langgames.result import Result

_FILES = ("result.json", "curves.csv", "curves.png")


def main(parser: argparse.ArgumentParser, words: list[str]) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    parser.add_argument(
        "--every", type=int, metavar="N", help="Record all measures every N rounds."
    )
    game, keywords, options = flags.parse(parser, words, ", ".join(_FILES))
    model = game(rng=options.seed, **keywords)
    has_transcript = getattr(model.parameters, "transcript", False)
    names = (*_FILES, "transcript.csv") if has_transcript else _FILES
    paths = [
        files.claim(options.out, [name]) / name for name in (*names, *game.texts) if options.out
    ]
    if has_transcript and options.json and not paths:
        parser.error("with --json, a transcript needs --out")
    flags.notify(model.notices)
    result = model.run(every=options.every, progress=True)
    as_json = json.dumps(result.to_dict(), indent=2)
    if has_transcript and paths:
        files.write_csv(result.transcript, paths[3])
    elif has_transcript:
        print(result.story())
    print(as_json if options.json else _report(result))
    if paths:
        paths[0].write_text(as_json + "\n", encoding="utf-8")
        files.write_csv(result.curves, paths[1])
        for path, text in zip(paths[len(names) :], game.texts.values(), strict=True):
            path.write_text(getattr(result.emerged, text) + "\n", encoding="utf-8")
        result.plot(path=paths[2])
    if options.plot:
        result.plot(path=options.plot)
    flags.notify(f"Saved {path}" for path in (*paths, options.plot) if path)


def _report(result: Result) -> str:
    given = result.parameters
    network = f" on {given['network']}" if given["network"] else ""
    team = f"{given['population']:,} robots{network}"
    width = min(max(map(len, result.final)), 60)
    return "\n".join(
        [
            f"{result.game.capitalize()} game: {team}, learner {given['learner']}.",
            str(result),
            *(
                f"  {name:{width}}  {value:{',' if isinstance(value, int) else ',.3f'}}"
                for name, value in result.final.items()
            ),
        ]
    )
