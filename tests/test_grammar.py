"""What teams do in the two grammar models, and what they report."""

import copy
import json
import pickle
from collections import Counter
from pathlib import Path

import nltk
import numpy as np
import pandas as pd
import plain_grammar
import pytest
from helpers import label, lexicons
from scipy import stats

from langgames import GrammarEvolution, GrammarGame, ParameterError, sweep
from langgames.cli import main
from learning import LateralInhibition, RewardInaction

MODELS = pytest.mark.parametrize("game", [GrammarGame, GrammarEvolution])

AMBIGUOUS = """
S -> A B | FIGURE C | GROUND RELATION FIGURE | RELATION
A -> FIGURE | FIGURE RELATION
B -> RELATION GROUND | GROUND |
C -> RELATION GROUND
"""
TWINS = [  # the cubes differ only in colour, and both are left of the ball
    {"x": 0, "y": 0, "shape": "cube", "colour": "red"},
    {"x": 1, "y": 0, "shape": "cube", "colour": "blue"},
    {"x": 4, "y": 1, "shape": "ball", "colour": "red"},
]


def test_grammar_does_work_where_objects_differ_only_in_colour():
    def patterns(scene):
        results = [
            GrammarGame(grammar="adjectives", scene=scene, rng=seed).run() for seed in range(30)
        ]
        return [result.emerged.dialects[0].pattern for result in results if result.converged]

    needed = patterns(TWINS)
    assert len(needed) >= 25
    assert all("FIGURE_COLOUR" in pattern and "GROUND_COLOUR" in pattern for pattern in needed)
    idle = patterns([TWINS[0], TWINS[1] | {"shape": "cone"}, TWINS[2]])
    assert 5 < sum("FIGURE_COLOUR" not in pattern for pattern in idle) < 25


def test_situations_are_computed_from_the_grid():
    scene = [
        {"x": x, "y": y, "name": name}
        for name, x, y in [("a", 0, 0), ("b", 3, 1), ("c", 1, 4), ("d", 2, 2)]
    ]
    assert set(map(str, GrammarGame(scene=scene).emerged.situations)) == {
        *("(a, left, b)", "(b, right, a)", "(a, front, c)", "(c, behind, a)"),
        *("(b, front, c)", "(c, behind, b)", "(d, front, c)", "(c, behind, d)"),
    }


@pytest.mark.parametrize(("game", "runs"), [(GrammarGame, 200), (GrammarEvolution, 200)])
def test_the_defaults_agree_on_an_arbitrary_order(game, runs):
    results = [game(rng=seed).run() for seed in range(runs)]
    orders = Counter(result.emerged.dialects[0].pattern for result in results if result.converged)
    assert orders.total() >= 0.95 * runs
    assert len(orders) == 6
    assert stats.chisquare(list(orders.values())).pvalue > 1e-4


@MODELS
@pytest.mark.parametrize("grammar", ["adjectives", "recursive", AMBIGUOUS])
def test_at_consensus_all_say_the_same_identifying_sentences(game, grammar):
    model = game(grammar=grammar, rng=1)
    result, scene = model.run(), plain_grammar.Scene.of(model)
    (dialect,) = result.emerged.dialects
    assert (result.emerged.kind, dialect.members) == ("shared grammar", tuple(range(10)))
    assert list(dialect.sentences) == [
        scene.heard(tuple(dialect.pattern.split()), s) for s in scene.situations
    ]
    assert {tuple(robot.expressions.values()) for robot in model.agents} == {dialect.sentences}
    for text in (result.emerged.pcfg, dialect.pcfg):
        parser = nltk.ViterbiParser(nltk.PCFG.fromstring(text.replace("B -> [", "B -> '' [")))
        assert all(list(parser.parse(sentence.split())) for sentence in dialect.sentences)
    assert game(grammar=grammar, language=dialect.pcfg).run().consensus_time == 1
    last = result.emerged.productions.iloc[-1]
    assert (last.name, last["S -> " + result.emerged.pcfg.split(" [")[0][5:]] > 0.3) == (
        result.interactions,
        True,
    )


def test_productions_that_give_one_string_need_not_be_told_apart():
    twins = "\n".join(f"{name} -> A | B" for name in "CDEFGHIJKLMN")
    grammar = f"S -> FIGURE RELATION GROUND C D E F G H I J K L M N\n{twins}\nA -> 'o'\nB -> 'o'"
    result = GrammarGame(grammar=grammar).run()
    assert (result.consensus_time, result.final["expected_efficiency"]) == (1, 1)


@pytest.mark.parametrize("comparison", ["team", "pairs"])
@pytest.mark.parametrize(
    "teacher",
    [
        "GROUND FIGURE RELATION",
        "S -> GROUND FIGURE RELATION",
        "human.cfg",
        {"S": {"GROUND FIGURE RELATION": 1}},
    ],
)
def test_robots_end_on_the_teachers_order(comparison, teacher):
    Path("human.cfg").write_text("# mine\nS -> GROUND FIGURE RELATION\n")
    for seed in range(10):
        game = GrammarGame(
            learner=RewardInaction(0.2), comparison=comparison, teacher=teacher, rng=seed
        )
        (human,) = game.agents.select(lambda robot: robot.teaches)
        before, result = human.lexicon, game.run()
        assert (result.converged, human.lexicon) == (True, before)
        assert result.emerged.dialects[0].pattern == "GROUND FIGURE RELATION"


def test_a_teacher_keeps_teaching_after_changes_and_only_its_neighbours():
    game = GrammarGame(8, RewardInaction(0.5), "ring", teacher=True, rewarded="nobody", rng=1)
    game.step()
    (human,) = game.agents.select(lambda robot: robot.teaches)
    game.add_robots(links=[human])
    game.run(limit=2000)
    taught = {robot.node for robot in game.agents if robot.expressions == human.expressions}
    assert taught == {human.node, *game.graph.to_networkx()[human.node]}


@pytest.mark.parametrize(
    "settings",
    [
        {"learner.rate": 0.6},
        {"learner.rate": 0.5, "comparison": "pairs", "rewarded": "one"},
        {"learner.rate": 0.3, "rewarded": "team"},
        {"learner.rate": 0.3, "network": "ring"},
        {"learner.rate": 0.9, "grammar": "adjectives", "population": 3},
        {"learner.rate": 0.3, "network": "ring", "population": 20, "teacher": True},
        pytest.param({"learner": "minimal", "grammar": "recursive"}, marks=pytest.mark.thorough),
    ],
    ids=label,
)
def test_stalled_teams_never_recover_and_name_their_dialects(settings):
    stalled = 0
    for seed in range(40):
        game = GrammarGame(limit=10**5, rng=seed, **settings)
        if (result := game.run()).outcome == "stalled":
            stalled += 1
            for dialect in result.emerged.dialects:
                assert {
                    tuple(game.agents[node].expressions.values()) for node in dialect.members
                } == {dialect.sentences}
            later = GrammarGame(
                limit=result.interactions + 50_000, until="limit", rng=seed, **settings
            ).run()
            assert later.emerged.kind in ("dialects", "vague grammar")
    assert stalled >= 5


def test_a_team_with_penalties_is_never_called_stalled():
    outcomes = {
        GrammarGame(learner=RewardInaction(0.9, 1e-9), limit=20_000, rng=seed).run().outcome
        for seed in range(20)
    }
    assert outcomes == {"consensus", "limit"}


def test_a_pcfg_gives_the_starting_chances_also_to_newcomers():
    grammar = "S -> FIGURE RELATION GROUND [0.8] | GROUND RELATION FIGURE [0.2]"
    for learner, weights in [
        (RewardInaction(), [0.8, 0.2]),
        ("roth-erev", [1.6, 0.4]),
        (LateralInhibition(initial=0.9), [1, 0.25]),
    ]:
        assert list(
            GrammarGame(2, learner, grammar=grammar).agents[0].lexicon["S"].values()
        ) == pytest.approx(weights)
    game = GrammarGame(grammar=grammar, turnover=1, rng=1)
    before = lexicons(game)
    game.step()
    assert (lexicons(game), game.expected_efficiency) == (before, pytest.approx(0.68))


def test_sentences_past_the_limits_fail_and_hang_nothing():
    for grammar in (
        "S -> S S | FIGURE RELATION GROUND",
        "S -> S [0.999] | FIGURE RELATION GROUND [0.001]",
    ):
        told = (
            GrammarGame(grammar=grammar, transcript=True, limit=400, until="limit", rng=1)
            .run()
            .transcript
        )
        assert told["said"].isna().any()
        assert not told["success"][told["said"].isna()].any()
        assert told["said"].str.split().str.len().max() <= 64


@pytest.mark.parametrize("grammar", ["adjectives", "recursive"])
def test_the_transcript_has_the_strings_that_were_compared(grammar):
    settings = {
        "grammar": grammar,
        "learner.rate": 0.3,
        "noise": 0.05,
        "limit": 4000,
        "until": "limit",
        "rng": 1,
    }
    result = GrammarGame(transcript=True, **settings).run()
    told = result.transcript
    assert result.curves.equals(GrammarGame(**settings).run().curves)
    counting = told["said"].where(told["identifies"] & (told["said"] == told["heard"]))
    same = counting.groupby([told.index // 10, counting]).transform("size").fillna(1)
    assert told["success"].tolist() == pytest.approx(((same - 1) / 9).tolist())
    assert told["success"].mean() == pytest.approx(result.final["cumulative_efficiency"])
    said, heard = (np.concatenate(told[name].str.split().tolist()) for name in ("said", "heard"))
    assert stats.binomtest(int((said != heard).sum()), len(said), 0.05).pvalue > 1e-4
    assert f'Robot 0 says "{told["said"][0]}"' in result.story(1, 1)

    told = GrammarGame(comparison="pairs", transcript=True, **settings).run().transcript
    is_same = told[["said", "heard", "reply", "reply_heard"]].nunique(axis=1) == 1
    assert told["success"].equals(is_same & told["identifies"] & told["reply_identifies"])


@MODELS
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"grammar": "recursive", "network": "ring"},
        {"turnover": 0.01, "noise": 0.01},
    ],
    ids=label,
)
def test_a_chorus_is_the_same_whatever_the_stride_and_in_a_copy(game, settings):
    def new():
        return game(23, limit=23 * 400, until="limit", rng=1, **settings)

    whole, stepped, halted = new().run(), new(), new()
    for _ in range(100):
        stepped.step()
    halted.run(limit=23 * 3 + 7)  # in the middle of a comparison
    copies = copy.deepcopy(halted), pickle.loads(pickle.dumps(halted))
    for result in (stepped.run(), new().run(every=1), *(one.run(limit=23 * 400) for one in copies)):
        assert (result.consensus_time, result.final) == (whole.consensus_time, whole.final)
    described = json.loads(json.dumps(whole.to_dict()["parameters"]))
    assert game(**described, rng=1).run().final == whole.final


@MODELS
def test_a_chorus_can_change(game):
    ours = game(12, language="GROUND RELATION FIGURE", rng=1)
    theirs = game(3, language="FIGURE GROUND RELATION")
    assert ours.run().consensus_time == 1
    before = lexicons(ours)[1:] + lexicons(theirs)
    ours.agents[0].remove()
    ours.join(theirs)
    ours.add_objects(20)
    assert (lexicons(ours), ours.outcome, ours.dialects) == (before, None, 2)
    ours.add_robots(2)
    ours.step()
    assert ours.interactions == 1 + 16 * 24
    assert ours.run().emerged.dialects[0].pattern == "GROUND RELATION FIGURE"
    with pytest.raises(ParameterError, match="same productions"):
        game().join(game(grammar="recursive"))


@MODELS
@pytest.mark.thorough
def test_committed_robots_convert_a_chorus_and_are_measured_apart(game):
    result = game(committed=0.6, convention="RELATION FIGURE GROUND", transcript=True, rng=1)
    committed, result = result.agents.get("committed"), result.run()
    assert (result.converged, result.emerged.dialects[0].pattern) == (
        True,
        "RELATION FIGURE GROUND",
    )
    own = result.transcript["success"][np.take(committed, result.transcript["speaker"])]
    assert result.final["cumulative_efficiency[committed]"] == pytest.approx(own.mean())


def test_options_that_would_be_ignored_are_refused():
    for game, settings, message in [
        (GrammarGame, {"comparison": "team", "pairing": "edge"}, "no use for a pairing"),
        (GrammarGame, {"comparison": "team", "schedule": "random"}, "no use for a random schedule"),
        (GrammarGame, {"rewarded": "speaker"}, "rewarded=speaker"),
        (GrammarGame, {"teacher": "FIGURE GROUND"}, "S -> FIGURE GROUND is not a production"),
        (
            GrammarGame,
            {"teacher": "SUBJECT -> FIGURE", "grammar": "adjectives"},
            "teacher: no sentence can identify",
        ),
        (GrammarGame, {"teacher": "'I' 'see' 'that' S", "grammar": "recursive"}, "without end"),
        (GrammarGame, {"teacher": "missing.cfg"}, "Cannot read the teacher missing.cfg"),
        (GrammarGame, {"teacher": True, "committed": 1}, "no seat for the teacher"),
        (GrammarGame, {"language": {"S": {"FIGURE RELATION GROUND": -1}}}, "weight -1"),
        (GrammarEvolution, {"learner": "roth-erev"}, "no learner"),
        (GrammarEvolution, {"schedule": "all-pairs"}, "takes no schedule"),
        (GrammarEvolution, {"language": {"pool": [[1]]}}, "pool of 8 chromosomes"),
    ]:
        with pytest.raises(ParameterError, match=message):
            game(**settings)
    assert (GrammarGame().comparison, GrammarGame(pairing="edge").comparison) == ("team", "pairs")


@MODELS
def test_the_command_line_saves_a_grammar_that_plays_again(game, capsys):
    assert (
        main(["run", game.name, "--grammar", "adjectives", "--seed", "1", "--json", "--out", "out"])
        == 0
    )
    result = game(grammar="adjectives", rng=1).run()
    assert json.loads(capsys.readouterr().out)["emerged"]["pcfg"] == result.emerged.pcfg
    assert nltk.PCFG.fromstring(Path("out/grammar.pcfg").read_text()).start().symbol() == "S"
    assert (
        GrammarGame(grammar="out/grammar.pcfg")
        .run()
        .emerged.sentences.equals(result.emerged.sentences)
    )
    curves = pd.read_csv("out/curves.csv")
    assert curves["chance[SUBJECT -> FIGURE]"].tolist() == pytest.approx(
        result.emerged.productions["SUBJECT -> FIGURE"].tolist()
    )


def test_the_drawing_shows_the_scene_its_sentences_and_the_productions():
    emerged = GrammarGame(grammar="adjectives", scene=TWINS, rng=1).run().emerged
    scene, sentences, productions = emerged.plot().axes
    assert [tuple(points.get_offsets()[0]) for points in scene.collections] == [
        (0, 0),
        (1, 0),
        (4, 1),
    ]
    assert f"0  {emerged.dialects[0].sentences[0]}" in [text.get_text() for text in sentences.texts]
    assert [
        line.get_ydata().tolist() for line in productions.lines
    ] == emerged.productions.T.to_numpy().tolist()


def test_a_sweep_varies_grammars_and_counts_what_emerged():
    study = sweep(
        GrammarGame,
        {"grammar": ["orders", "recursive"]},
        replicates=30,
        rng=1,
        **{"learner.rate": 0.7},
    )
    summary = study.summary()
    assert summary["grammar"].tolist() == ["orders", "recursive"]
    assert summary["shared_grammar"].equals(summary["converged"])
    assert (summary["dialects"] >= summary["stalled"]).all()
    assert summary["stalled"].all()


def test_the_pcfg_counts_a_nonterminal_only_for_those_who_use_it():
    same = "FIGURE RELATION GROUND"
    game = GrammarGame(
        2, grammar=f"S -> A | B\nA -> {same} | GROUND RELATION FIGURE\nB -> {same} | RELATION"
    )
    for robot, head in zip(game.agents, "AB", strict=True):
        robot.lexicon = {"S": {head: 1}, head: {same: 1}}
    assert game.emerged.pcfg.splitlines()[:3] == [
        "S -> A [0.5]",
        "S -> B [0.5]",
        f"A -> {same} [1.0]",
    ]


def test_a_teacher_is_sure_of_the_nonterminals_that_it_was_not_given():
    result = GrammarGame(grammar="adjectives", teacher="PLACE 'is' SUBJECT", rng=1).run()
    assert result.converged
    assert (
        result.emerged.dialects[0].pattern
        == "RELATION GROUND_COLOUR GROUND is FIGURE_COLOUR FIGURE"
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"scene": TWINS, "grammar": "adjectives", "situations": 5},
        {
            "grammar": "S -> FIGURE_COLOUR FIGURE RELATION GROUND"
            " | FIGURE RELATION GROUND_COLOUR GROUND",
            "situations": 1,
            "scene_seed": 2,
        },
    ],
)
def test_added_situations_leave_the_scene_and_its_numbering(settings):
    game = GrammarGame(**settings)
    scene, situations = game.scene, game.emerged.situations
    game.add_objects()
    assert (game.scene, game.emerged.situations[:-1]) == (scene, situations)
