"""The options of changing teams, on every game of pairs."""

import itertools
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import CHANGING_GAMES, assert_same_mean, lexicons
from scipy import stats

from langgames import ParameterError, sweep
from learning import LateralInhibition, RothErev

pytestmark = pytest.mark.parametrize("game", CHANGING_GAMES)

SCORES = LateralInhibition()  # with which every game agrees quickly
LANGUAGES = {
    "naming": (["ba"], ["ko"]),
    "signaling": ([0, 1], [1, 0]),
    "grammar": ("FIGURE RELATION GROUND", "GROUND FIGURE RELATION"),
    "action": ([f"ba{n}" for n in range(13)], [f"ko{n}" for n in range(13)]),
}


def spoken(robots):
    """The different sets of expressions that these robots prefer."""
    return {tuple(robot.expressions.values()) for robot in robots}


def speaking(game, language):
    """What `spoken` gives for robots with this language."""
    (expressions,) = spoken(game(4, SCORES, language=language).agents)
    assert None not in expressions
    assert game.name not in ("naming", "signaling") or expressions == (*language,)
    return expressions


def test_turnover_replaces_each_robot_at_its_rate_by_a_naive_one(game):
    model = game(200, SCORES, turnover=0.1, committed=0.25, rng=1)
    naive, gone = lexicons(game(200, SCORES)), []
    for _ in range(60):
        model.step()
        newcomers = model.agents.select(lambda robot: robot.born == model.interactions)
        assert all(robot.lexicon == naive[robot.index] for robot in newcomers)
        assert not any(newcomers.get("committed"))
        gone.append(len(newcomers))
    assert model.replaced == sum(gone)
    assert_same_mean(gone, 15)
    assert game(7, SCORES, turnover=1, limit=70, until="limit").run().final["replaced"] == 70
    assert game(7, SCORES, turnover=1e-300, limit=700).run().final["replaced"] == 0


def test_memory_stays_bounded_under_turnover(game):
    def size(value):
        return sum(map(size, value)) if isinstance(value, tuple) else getattr(value, "nbytes", 0)

    model = game(50, SCORES, turnover=0.2, noise=0.05, until="limit", limit=10**5, rng=1)
    model.run()
    early = size(model._rules)
    assert model.run(limit=3 * 10**6).final["replaced"] > 5 * 10**5
    assert size(model._rules) <= 2 * early


def test_committed_robots_hold_their_convention_and_convert_the_rest(game):
    old, new = LANGUAGES[game.name]
    model = game(40, SCORES, committed=0.6, convention=new, language=old, rng=1)
    committed = model.agents.select(lambda robot: robot.committed)
    before = committed.get("lexicon")
    assert (len(committed), spoken(committed), spoken(model.agents)) == (
        24,
        {speaking(game, new)},
        {speaking(game, old), speaking(game, new)},
    )
    assert model.run().converged
    assert committed.get("lexicon") == before
    assert spoken(model.agents) == {speaking(game, new)}


def test_noise_swaps_its_share_of_words_for_others_in_use(game):
    model = game(60, SCORES, noise=0.2, transcript=True, limit=6000, until="limit", rng=1)
    dialogues = model.run().transcript
    said, heard = (dialogues[name].astype(str).str.split().explode() for name in ("said", "heard"))
    assert stats.binomtest((said != heard).sum(), len(said), 0.2).pvalue > 1e-4
    assert set(heard) <= set(said)


@pytest.mark.parametrize(
    "settings", [{}, {"network": nx.lollipop_graph(5, 3)}], ids=["well-mixed", "network"]
)
def test_expected_efficiency_allows_for_noise(game, settings):
    if game.name == "action":
        pytest.skip("its world decides how often a command comes; test_action allows for that")
    model = game(8, SCORES, noise=0.3, limit=16, until="limit", rng=3, **settings)
    model.run()
    for robot in model.agents:
        robot.frozen = True
    expected, wins = model.expected_efficiency, round(16 * model.cumulative_efficiency)
    wins = round(model.run(limit=200_016).final["cumulative_efficiency"] * 200_016) - wins
    assert stats.binomtest(wins, 200_000, expected).pvalue > 1e-4


@pytest.mark.parametrize(
    "learner",
    [
        {RothErev(): 0.7, SCORES: 0.3},
        [("roth-erev", 0.7), ({"name": "lateral-inhibition"}, 0.3)],
        "roth-erev:0.7+lateral-inhibition:0.3",
        ["roth-erev"] * 7 + [SCORES] * 3,
    ],
    ids=["dict", "pairs", "text", "by robot"],
)
def test_a_mixed_team_is_measured_by_group(game, learner):
    model = game(10, learner, window=3, limit=200, until="limit", transcript=True, rng=1)
    result, dialogues = model.run(), model.transcript
    assert model.groups["robots"].to_dict() == {"roth-erev": 7, "lateral-inhibition": 3}
    parts = dialogues.melt(["interaction", "success"], ["speaker", "hearer"], value_name="robot")
    for group, rows in parts.groupby(parts["robot"].map(lambda node: model.agents[node].group)):
        assert result.final[f"cumulative_efficiency[{group}]"] == pytest.approx(
            rows["success"].mean()
        )
        recent = rows["success"][rows["interaction"] > 170].mean()
        assert result.curves[f"efficiency[{group}]"].iloc[-1] == pytest.approx(recent)
        assert model.groups["efficiency"][group] == pytest.approx(recent)
    described = json.loads(json.dumps(result.to_dict()["parameters"]))
    assert game(**described, rng=1).run().final == result.final


def test_each_robot_of_a_mix_follows_its_own_rule(game):
    model = game(10, {RothErev(): 0.5, SCORES: 0.5}, limit=3000, until="limit", rng=1)
    model.run()
    for robot in model.agents:
        heaviest = max(pd.json_normalize(robot.lexicon).iloc[0])
        assert (heaviest > 1) == (robot.group == "roth-erev") == isinstance(robot.learner, RothErev)


@pytest.mark.parametrize("pairing", ["speaker", "hearer", "edge"])
@pytest.mark.parametrize(("weighted", "directed"), [(True, False), (False, True), (True, True)])
def test_weights_and_directions_decide_who_meets(game, pairing, weighted, directed):
    graph, arcs = nx.DiGraph(), np.zeros((4, 4))
    for speaker, hearer, weight in [(0, 1, 5), (1, 0, 1), (1, 2, 2), (2, 0, 0.5), (2, 3, 4)]:
        graph.add_edge(speaker, hearer, weight=weight)
        arcs[speaker, hearer] = weight
    arcs = arcs if directed else arcs + arcs.T
    arcs = arcs if weighted else 1.0 * (arcs > 0)
    whole = {"speaker": arcs.sum(1)[:, None], "hearer": arcs.sum(0), "edge": 1}[pairing]
    chances = arcs / np.maximum(whole, 1e-9)
    settings = {"weighted": weighted, "directed": directed, "pairing": pairing, "transcript": True}
    dialogues = (
        game(4, SCORES, graph, limit=20_000, until="limit", rng=1, **settings).run().transcript
    )
    seen = np.bincount(4 * dialogues["speaker"] + dialogues["hearer"], minlength=16).reshape(4, 4)
    assert not seen[arcs == 0].any()
    assert stats.chisquare(seen[arcs > 0], chances[arcs > 0] / chances.sum() * 20_000).pvalue > 1e-4


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"learner": SCORES, "schedule": "all-pairs"},
        {"learner": SCORES, "noise": 0.1, "turnover": 0.01},
    ],
    ids=["plain", "all pairs", "restless"],
)
def test_a_transcript_has_every_dialogue_and_changes_nothing(game, settings):
    plain, kept = (
        game(30, limit=70_000, until="limit", rng=1, transcript=keeps, **settings)
        for keeps in (False, True)
    )
    kept.step()
    plain.step()
    result, dialogues = kept.run(), kept.transcript
    assert plain.run().curves.equals(result.curves)
    assert lexicons(plain) == lexicons(kept)
    assert dialogues["interaction"].tolist() == list(range(1, 70_001))
    assert dialogues["success"].mean() == result.final["cumulative_efficiency"]
    assert (dialogues["speaker"] != dialogues["hearer"]).all()
    told, row = result.story(30, 32).splitlines(), dialogues.iloc[29]
    assert len(told) == 3
    assert told[0].startswith(f"30. Robot {row['speaker']} ")
    assert f"{row['said']}" in told[0]
    assert game(transcript=True).transcript.columns.equals(dialogues.columns)
    with pytest.raises(ParameterError, match="transcript=True"):
        plain.story()


def test_a_restless_team_gets_stationary_means_and_is_no_failure(game):
    settings = {"learner": SCORES, "population": 60, "turnover": 0.2, "limit": 10**5}
    result = game(rng=1, **settings).run()
    assert (result.outcome, result.is_stationary) == ("limit", True)
    assert str(result).startswith("A stationary state under turnover")
    assert "stationary state" in result.plot("efficiency").axes[0].get_title()
    level = result.stationary.loc["efficiency"]
    assert result.to_dict()["stationary"]["efficiency"] == level.to_dict()
    later = game(rng=1, transcript=True, **settings).run().transcript["success"][50_000:]
    assert level["mean"] == pytest.approx(later.mean(), abs=level["high"] - level["mean"])

    study = sweep(game, replicates=6, rng=1, **settings)
    (row,) = study.summary().to_dict("records")
    assert (row["stationary"], row["cut_off"], row["stationary_efficiency_runs"]) == (6, 0, 6)
    assert row["stationary_efficiency_mean"] == pytest.approx(
        study.runs["stationary_efficiency"].mean()
    )
    assert "cut_off" not in str(study)
    assert study.plot().axes[0].get_ylabel() == "Stationary efficiency"


def test_a_run_that_is_cut_off_on_its_way_is_not_stationary(game):
    result = game(5000, "roth-erev", committed=0.001, limit=5000 * 30, rng=1).run()
    assert (result.outcome, result.is_stationary) == ("limit", False)
    assert "No consensus" in str(result)
    assert game(50, SCORES, rng=1).run().stationary is None


SPLIT = nx.Graph([(0, 1, {"weight": 1}), (1, 2, {"weight": 0}), (2, 3, {"weight": 1})])


@pytest.mark.filterwarnings("ignore:.*Dropped")
def test_bad_options_are_refused_by_name(game):
    for settings, message in [
        *(
            ({name: value}, f"{name}={value}")
            for name, value in itertools.product(
                ("turnover", "committed", "noise"), (-0.1, 1.5, "nan")
            )
        ),
        ({"committed": 0.01}, "less than one of 10 robots"),
        ({"learner": {"minimal": 0.5, "roth-erev": 0.4}}, "sum to 0.9"),
        ({"learner": "minimal:1.5+roth-erev:-0.5"}, "share of the learner minimal cannot be '1.5'"),
        ({"learner": "minimal:0.99+roth-erev:0.01"}, "less than one of 10 robots"),
        ({"learner": "minimal:0.5+minimal:0.5"}, "twice"),
        ({"learner": "minimal:0.5+roth-erev:0.5", "learner.initial": 2}, "give each its own"),
        ({"learner": ["minimal"] * 3}, "3 learners for 10 robots"),
        ({"learner": [RothErev(initial=n) for n in range(1, 11)]}, "at most 8"),
        ({"language": 7}, "language cannot be 7"),
        ({"convention": "0 1 1", "committed": 0.5}, "convention has 3|0 1 1 is not a production"),
        ({"weighted": True}, "Only a graph or a file"),
        ({"network": nx.path_graph(10), "weighted": True}, "no weights"),
        ({"network": nx.path_graph(10), "directed": True}, "no directions"),
        (
            {"network": nx.Graph([(0, 1, {"weight": -2})]), "weighted": True},
            "weight -2 on the edge from 0 to 1",
        ),
        ({"network": SPLIT, "weighted": True}, "2 pieces"),
    ]:
        with pytest.raises(ParameterError, match=message):
            game(**{"population": 10} | settings)
