"""Users' grammars and scenes, good and bad."""

from pathlib import Path

import nltk
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langgames import GrammarGame, ParameterError

FULL = "FIGURE RELATION GROUND"
TEXT = f"S -> {FULL} | GROUND PART\nPART -> RELATION FIGURE | 'it is' RELATION FIGURE |"
CHAIN = "".join(f"N{n} -> N{n + 1}\n" for n in range(70)) + f"N70 -> {FULL}"
DOUBLING = "".join(f"N{n} -> N{n + 1} N{n + 1}\n" for n in range(40)) + f"N40 -> {FULL} | 'a'"
ROWS = [
    {"x": 0, "y": 0, "name": "cup", "colour": "dark red"},
    {"x": -2, "y": 1, "name": "pen", "colour": "blue"},
]


def ending(**settings):
    result = GrammarGame(rng=1, **settings).run()
    return result.consensus_time, result.emerged.pcfg


@pytest.mark.parametrize(
    "grammar",
    [
        "\ufeff# mine\r\n\r\n  " + TEXT.replace("\n", "\r\n") + "\r\n",
        TEXT.replace("'it is'", '"it" "is"').replace(" | GROUND", "\nS -> GROUND"),
        TEXT.replace(" | GROUND", " \\\n   | GROUND") + " \\",
        TEXT.replace(" -> ", "->"),
        "%start S\n" + "\n".join(TEXT.splitlines()[::-1]),
    ],
)
def test_a_file_as_users_save_it_gives_the_same_run(grammar):
    Path("mine.cfg").write_bytes(grammar.encode())
    assert (
        ending(grammar="mine.cfg")
        == ending(grammar=TEXT)
        == ending(grammar=nltk.CFG.fromstring(TEXT))
    )


def test_an_edited_file_is_read_again():
    for order in (FULL, "GROUND RELATION FIGURE"):
        Path("mine.cfg").write_text(f"S -> {order}")
        assert GrammarGame(grammar="mine.cfg").emerged.dialects[0].pattern == order


@pytest.mark.parametrize(
    ("grammar", "message"),
    [
        (f"S -> {FULL}\nS = GROUND", "Line 2 of the grammar: .*Expected an arrow"),
        (f"\n\nS -> {FULL} 'oops", "Line 3 .*Unterminated string"),
        (f"S -> {FULL} # mine", "Line 1 .*a comment needs a line of its own"),
        (f"S -> {FULL} | NP\nNP -> FIGURE Det", "Line 2 .*nonterminal Det is undefined"),
        (f"S -> {FULL} | A\nA -> B\nB -> 'b' B", "Line 3 .*B is unproductive"),
        (
            f"S -> {FULL}\nS -> FIGURE_COLOR",
            "Line 2 .*FIGURE_COLOR is an unknown slot. Did you mean FIGURE_COLOUR",
        ),
        ("S -> figure relation ground", "unknown slot. Did you mean FIGURE"),
        (f"S -> {FULL}\nFIGURE -> 'the' S", "Line 2 .*FIGURE is a slot"),
        (f"S -> A\nA -> {FULL} [0.5] | GROUND [0.4]", "Line 2 .*probabilities of A sum to 0.9"),
        (f"S -> {FULL} [0] | GROUND [0]", "Line 1 .*sum to 0"),
        (f"S -> {FULL} [1.5]", "Line 1 .*not be greater than 1"),
        (f"S -> {FULL} [1.0]\nS -> GROUND", "Line 2 .*probabilities elsewhere"),
        (f"S -> A\nA -> A A [0.6] | {FULL} [0.4]", "Line 2 .*A expands without end.* 1.2 "),
        (f"S -> S [1.0] | {FULL} [0.0]", "Line 1 .*S expands without end"),
        (f"S -> {FULL}\nS -> {FULL}", "Line 2 .*on line 1 already"),
        ("S -> 'a' | FIGURE | GROUND", "Line 1 .*no sentence can identify the situation"),
        ("S -> 'FIGURE' 'RELATION' 'GROUND'", "no sentence can identify.*without quotes"),
        (f"S -> {FULL} [0] | 'a' [1]", "no sentence can identify"),
        (f"%start T\nS -> {FULL}", "Line 1 .*start symbol T has no production"),
        (f"S -> 'a' | {FULL}" + " 'x'" * 70, "no sentence can identify.*within 64 words"),
        (f"S -> FIGURE | {FULL}" + " X" * 90_000 + "\nX -> 'x' | 'y'", "no sentence can identify"),
        (f"%start\nS -> {FULL}", "Line 1 .*as in %start S"),
        ("", "no production"),
        ("# nothing\n", "no production"),
        (CHAIN, "limits of 64 words, 256 productions and a depth of 64"),
        (DOUBLING, "limits of 64 words"),
        ("S -> " + " | ".join(f"'w{n}'" for n in range(5001)), "at most 5,000 productions"),
        ("S -> " + "'a' " * 60_000, "limit of 200,000 characters"),
        ("adjective", "Did you mean 'adjectives'"),
        ("missing.cfg", "Cannot read the grammar missing.cfg: no such file"),
        (7, "cannot be 7"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_grammar_is_refused_with_its_line_and_cause(grammar, message):
    with pytest.raises(ParameterError, match=message):
        GrammarGame(grammar=grammar)


def test_what_is_unused_or_hopeless_gets_a_notice():
    (notice,) = GrammarGame(grammar=f"S -> {FULL}\nT -> 'a'").notices
    assert notice == "Line 2 of the grammar is not used: S never leads to T."
    (notice,) = GrammarGame(grammar="S -> A A A\nA -> FIGURE | RELATION | GROUND").notices
    assert "no consensus" in notice


SYMBOLS = st.sampled_from(
    ["S", "A", "B", "FIGURE", "RELATION", "GROUND", "GROUND_COLOUR", "'a'", FULL]
)
BODIES = st.lists(st.lists(SYMBOLS, max_size=3).map(" ".join), min_size=1, max_size=3, unique=True)


@given(BODIES, BODIES, BODIES)
def test_any_grammar_is_refused_by_line_or_plays_to_a_grammar_that_nltk_loads(s, a, b):
    text = "\n".join(
        f"{head} -> {' | '.join(bodies)}"
        for head, bodies in zip("SAB", ([*s, "A FIGURE GROUND"], a, b), strict=True)
    )
    try:
        result = GrammarGame(4, grammar=text, limit=3000, rng=1).run()
    except ParameterError as error:
        assert str(error).startswith("Line ")  # noqa: PT017
        return
    assert nltk.PCFG.fromstring(result.emerged.pcfg).start().symbol() == "S"
    assert 0 <= result.final["expected_efficiency"] <= result.final["identification"] <= 1


@pytest.mark.parametrize(
    "text",
    [
        "x,y,name,colour\n0,0,cup,dark red\n-2,1,pen,blue\n",
        '\ufeffMy desk;;;\r\n\r\n"Shape"; Colour ;X;Y;\r\n'
        "Cup;Dark Red;0,0;0;\r\n;;;;\r\nPEN;blue;-2;1,0;\r\n",
        "x\ty\tname\tcolour\n0\t0\tcup\tdark red\n\n-2.0\t1\tpen\tblue",
    ],
)
def test_a_scene_is_the_same_from_any_table(text):
    Path("desk.csv").write_bytes(text.encode())
    scenes = [GrammarGame(scene=scene).scene for scene in ("desk.csv", ROWS, pd.DataFrame(ROWS))]
    assert [scene.describe() for scene in scenes] == [
        [ROWS[0] | {"colour": "dark-red"}, ROWS[1]]
    ] * 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"scene": [ROWS[0], ROWS[1] | {"x": 0.5}]}, "Object 2 of the scene: x is '0.5'"),
        ({"scene": [ROWS[0], {"x": 3, "y": 0, "name": "pen"}]}, "Object 2 .*colour is empty"),
        ({"scene": [ROWS[0], ROWS[0]]}, "the cup stands at x=0, y=0 already"),
        ({"scene": [ROWS[0], ROWS[1] | {"x": 1}]}, "no situation"),
        ({"scene": [{"x": 0, "y": 0}]}, "needs the columns x, y and name"),
        ({"scene": [ROWS[0] | {"x": x} for x in range(201)]}, "at most 200 objects"),
        ({"scene": [ROWS[0] | {"x": x} for x in range(3)]}, "another just like it"),
        (
            {"scene": [ROWS[0] | {"x": x, "colour": f"c{x}"} for x in range(3)]},
            "mention (FIGURE|GROUND)_COLOUR",
        ),
        ({"scene": ROWS, "situations": 3}, "has 2 situations"),
        ({"scene": ROWS, "grammar": "S -> FIGURE_SIZE"}, "unknown slot"),
        ({"scene": "missing.csv"}, "Cannot read the scene"),
    ],
)
def test_a_bad_scene_is_refused_by_name(settings, message):
    with pytest.raises(ParameterError, match=message):
        GrammarGame(**settings)
