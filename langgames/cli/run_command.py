"""`langgames run`."""

import argparse
import json

from langgames import files
from langgames.cli import flags
from langgames.result import Result

_FILES = ("result.json", "curves.csv", "curves.png")


def main(parser: argparse.ArgumentParser, words: list[str]) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    game, keywords, options = flags.parse(parser, words, ", ".join(_FILES))
    paths = [files.claim(options.out, [name]) / name for name in _FILES if options.out]
    model = game(rng=options.seed, **keywords)
    flags.notify(model.notices)
    result = model.run(progress=True)
    as_json = json.dumps(result.to_dict(), indent=2)
    print(as_json if options.json else _report(result))
    if paths:
        paths[0].write_text(as_json + "\n", encoding="utf-8")
        files.write_csv(result.curves, paths[1])
        result.plot(path=paths[2])
    if options.plot:
        result.plot(path=options.plot)
    flags.notify(f"Saved {path}" for path in (*paths, options.plot) if path)


def _report(result: Result) -> str:
    given = result.parameters
    network = f" on {given['network']}" if given["network"] else ""
    team = f"{given['population']:,} robots{network}"
    width = max(map(len, result.final))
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
