"""Times the grammar game against Lewis's pair and against plain Python, in sentences a second."""

from timing import compare, heading, plain_timer, timer

from langgames import GrammarEvolution, GrammarGame, SignalingGame

import plain_grammar  # isort: skip

SENTENCES = 2 * 10**6
CASES = {
    "defaults": {},
    "pairs": {"comparison": "pairs"},
    "adjectives": {"grammar": "adjectives"},
    "recursive": {"grammar": "recursive"},
    "40 situations": {"situations": 40},
    "small world of 1,000": {"population": 1000, "network": "small-world"},
    "a teacher": {"teacher": True},
    "roth-erev": {"learner": "roth-erev"},
    "lateral-inhibition": {"learner": "lateral-inhibition"},
}


def sentences(limit=SENTENCES, **parameters):
    rate = timer(GrammarGame, limit=limit, until="limit", **parameters)
    return lambda turn: rate(turn) * (2 if parameters.get("comparison") == "pairs" else 1)


def against_lewis():
    lewis = timer(SignalingGame, limit=10**6, until="limit")
    heading("Grammar, 10 robots", "Lewis")
    for name, settings in CASES.items():
        compare(name, sentences(**settings), lewis, 0.25 if not settings else None, turns=3)
    heading("The team comparison, to consensus", "Lewis")
    for robots in (10, 100, 1000, 10_000, 100_000):
        compare(f"{robots:,} robots", timer(GrammarGame, population=robots), lewis, turns=3)


def against_plain_python():
    heading("Against plain Python", "plain")
    for grammar in ("orders", "adjectives"):
        game = GrammarGame(grammar=grammar)
        setting = game.grammar.text, plain_grammar.Scene.of(game), 10
        plain = plain_timer(lambda seed, s=setting: 40 * len(plain_grammar.play(*s, 1000, seed)))
        compare(f"team, {grammar}", sentences(grammar=grammar), plain, 100)
        plain = plain_timer(
            lambda seed, s=setting: 360 * len(plain_grammar.play(*s, 100, seed, "pairs"))
        )
        compare(f"pairs, {grammar}", sentences(grammar=grammar, comparison="pairs"), plain, 100)
        plain = plain_timer(lambda seed, s=setting: 40 * len(plain_grammar.evolve(*s, 100, seed)))
        evolution = timer(GrammarEvolution, grammar=grammar, limit=200_000, until="limit")
        compare(f"evolution, {grammar}", evolution, plain, 100)


if __name__ == "__main__":
    against_lewis()
    against_plain_python()
