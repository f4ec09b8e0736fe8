"""Changes between steps, on every game of pairs."""

import copy
import pickle

import mesa
import networkx as nx
import pytest
from helpers import CHANGING_GAMES, lexicons
from hypothesis import given
from hypothesis import strategies as st
from test_changing_teams import LANGUAGES, SCORES, speaking, spoken

from langgames import ParameterError
from learning import RothErev

pytestmark = pytest.mark.parametrize("game", CHANGING_GAMES)

TOPICS = {"naming": "objects", "signaling": "states", "grammar": "situations", "action": "things"}
PASSING = {
    "interactions",
    "rounds",
    "efficiency",
    "cumulative_efficiency",
    "perceived_efficiency",
    "cumulative_perceived_efficiency",
    "replaced",
    "peak_words",
}


def agreed(game, population=12, **settings):
    model = game(population, SCORES, **{"rng": 1} | settings)
    assert model.run().converged
    return model


def assert_consistent(model):
    """The measures are those of a new game whose robots are given the same lexicons."""
    robots = sorted(model.agents, key=lambda robot: getattr(robot, "role", "") == "receiver")
    assert model.population == model.team_size == len(robots) == len(set(model.agents.get("node")))
    assert model.agents.get("index") == list(range(len(robots)))
    topics = TOPICS[model.name]
    twin = type(model)(2, SCORES, **{topics: getattr(model, topics)})
    placeholders = list(twin.agents)
    for robot in robots:
        role = {"role": robot.role} if hasattr(robot, "role") else {}
        twin.add_robots(lexicon=robot.lexicon, **role)
    twin.remove_robots(placeholders)
    assert lexicons(twin) == [robot.lexicon for robot in robots]
    # Things that are added are all practised, where a new game holds some of their commands out.
    apart = (
        {"expected_efficiency", "held_out_efficiency"} if getattr(model, "things", 3) > 3 else set()
    )
    for name in {measure.name for measure in model.measures} - PASSING - apart:
        assert getattr(model, name) == pytest.approx(getattr(twin, name)), name


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 99)), max_size=12))
def test_arrays_measures_and_agents_agree_after_any_changes(game, changes):
    model = game(8, SCORES, turnover=0.05, rng=1)
    for change, number in changes:
        robot = model.agents[number % len(model.agents)]
        others = {other: other.lexicon for other in model.agents if other is not robot}
        peers = [
            one for one in model.agents if getattr(one, "role", 0) == getattr(robot, "role", 0)
        ]
        if change == 0:
            model.remove_robots([robot] if len(peers) > 2 else [])
        elif change == 1:
            game.robot_class.create_agents(model, 2)
        elif change == 2:
            robot.lexicon = peers[0].lexicon
            assert robot.lexicon == peers[0].lexicon
        elif change == 3:
            robot.frozen = not robot.frozen
        elif change == 4:
            model.add_objects()
        else:
            model.step()
        if change < 4:
            assert {other: other.lexicon for other in others} == others
            assert model.team_size == len(model.agents)
            assert {other: other.lexicon for other in others} == others
    assert_consistent(model)


def test_newcomers_reopen_the_run_and_it_goes_on(game):
    model = agreed(game, transcript=True)
    before, rounds = model.interactions, model.rounds
    newcomers = model.add_robots(6)
    assert (model.outcome, model.consensus_time, model.running) == (None, None, True)
    assert (newcomers.get("node"), newcomers.get("born")) == (list(range(12, 18)), [before] * 6)
    model.step()
    assert (model.interactions, model.rounds) == (before + 18, -(-rounds // 1) + 1)
    result = model.run()
    assert result.consensus_time > before
    assert len(spoken(model.agents)) == 1
    assert (result.interventions, result.parameters["population"]) == (
        ((before, "robots added", 6),),
        12,
    )
    assert result.curves["interactions"].is_monotonic_increasing
    assert (result.curves["team_size"] == 12 + 6 * (result.curves["interactions"] > before)).all()
    assert set(result.transcript[["speaker", "hearer"]].stack()) == set(range(18))
    assert result.plot("efficiency").axes[0].lines[-1].get_xdata()[0] == before


def test_a_consensus_that_survives_keeps_its_time(game):
    model = agreed(game)
    time, leaver = model.consensus_time, model.agents[3]
    leaver.remove()
    leaver.remove()
    result = model.run()
    assert (result.consensus_time, result.interactions, result.final["team_size"]) == (
        time,
        time,
        11,
    )
    assert model.agents.get("node") == [0, 1, 2, *range(4, 12)]
    with pytest.raises(ParameterError, match="Robot 3 has left"):
        leaver.lexicon = {}


def test_efficiency_keeps_its_window_when_rounds_change_length(game):
    model = game(10, SCORES, window=2, transcript=True, rng=1)
    model.step()
    model.step()
    model.add_robots(5)
    model.step()
    assert model.efficiency == model.transcript["success"][10:35].mean()


def test_frozen_robots_teach_and_do_not_learn(game):
    old, new = LANGUAGES[game.name]
    model = game(20, SCORES, language=old, rng=1)
    teachers = model.agents.select(lambda robot: robot.index % 10 < 7)
    teachers.set("lexicon", new).set("frozen", True)
    before = teachers.get("lexicon")
    assert model.run().converged
    assert (teachers.get("lexicon"), spoken(model.agents)) == (before, {speaking(game, new)})


def test_a_robot_can_change_its_learner(game):
    model = game(10, "roth-erev", limit=100, until="limit", rng=1)
    first = model.run()
    before = lexicons(model)
    model.agents[0].learner = SCORES
    assert lexicons(model) == before
    result = model.run(limit=200)
    assert model.groups["robots"].to_dict() == {"roth-erev": 9, "lateral-inhibition": 1}
    assert result.curves["efficiency[lateral-inhibition]"][: len(first.curves)].isna().all()
    assert result.final["efficiency[lateral-inhibition]"] >= 0


def test_new_topics_are_learned_beside_the_old(game):
    model = agreed(game)
    (before,) = spoken(model.agents)
    model.add_objects(2)
    assert (model.outcome is None) == (game.name != "grammar")  # a grammar serves any situation
    assert model.run().converged
    (after,) = spoken(model.agents)
    assert len(after) == len(before) + (6 if game.name == "action" else 2)  # a thing has 3 verbs


@pytest.mark.parametrize("linked", [False, True])
def test_two_teams_join(game, linked):
    old, new = LANGUAGES[game.name]
    ours, theirs = agreed(game, 40, language=old), agreed(game, 4, language=new)
    links = [(robot, theirs.agents[-1 if robot.index < 20 else 0]) for robot in ours.agents]
    before = lexicons(ours) + lexicons(theirs)
    newcomers = ours.join(theirs, links if linked else None)
    assert (lexicons(ours), len(newcomers), len(theirs.agents), ours.outcome) == (
        before,
        4,
        4,
        None,
    )
    edges = (400 + 4 if game.name == "signaling" else 780 + 6) + len(links)
    assert (ours.graph and ours.graph.edges) == (edges if linked else None)
    assert ours.run(limit=20_000).interactions > 100
    assert spoken(ours.agents[:40]) == {speaking(game, old)}


def test_a_network_follows_its_robots(game):
    graph = nx.Graph(
        [("a", "b", {"weight": 2}), ("b", "c", {"weight": 3}), ("c", "a", {"weight": 4})]
    )
    model = game(None, SCORES, graph, weighted=True, transcript=True, rng=1)
    a, b, c = model.agents
    (d,) = model.add_robots(links={b: 5, c: 6})
    b.remove()
    assert sorted(model.graph.to_networkx().edges(data="weight"), key=str) == [
        ("a", "c", 4),
        ("c", d.node, 6),
    ]
    model.step()
    assert all("c" in pair for pair in model.transcript[["speaker", "hearer"]].to_numpy())
    with pytest.raises(ParameterError, match="2 pieces"):
        c.remove()
    assert list(model.agents) == [a, c, d]
    (e,) = model.add_robots(links=3)
    assert model.graph.to_networkx().degree[e.node] == 3


def test_interventions_in_a_subclass_step_keep_turnover_and_the_limit(game):
    class Growing(game):
        def step(self):
            super().step()
            self.add_robots(2)

    result = Growing(2, SCORES, turnover=1, limit=110, until="limit", rng=1).run()
    assert result.curves["interactions"].tolist() == [n * (n + 1) for n in range(11)]
    assert (result.final["replaced"], result.final["team_size"]) == (110, 22)


def test_a_default_limit_is_counted_afresh_but_a_given_one_stands(game):
    model = game(4, SCORES, until="limit", rng=1)
    first = model.run().interactions
    model.agents[0].lexicon = {}
    assert model.run().interactions == 2 * first
    model = game(4, SCORES, until="limit", limit=40, rng=1)
    model.run()
    model.add_robots()
    with pytest.raises(ParameterError, match=r"run\(limit="):
        model.run()
    assert model.run(limit=90).interactions == 90


def test_a_team_that_keeps_changing_itself_is_stationary(game):
    class Churning(game):
        def step(self):
            super().step()
            self.agents[0].remove()
            self.add_robots()

    assert Churning(20, SCORES, limit=8000, until="limit", rng=1).run().is_stationary


def test_a_parameter_of_the_learner_can_change_often(game):
    model = game(4, "roth-erev", rng=1)
    for step in range(1, 20):
        model.agents.set("learner", RothErev(forgetting=step / 100))
    assert model.add_robots().get("learner")[0].forgetting == 0.19
    assert len(model._roster.groups) == 2


def test_committed_robots_hold_something_for_a_new_topic_too(game):
    model = agreed(game, committed=0.5)
    model.add_objects()
    (held,) = spoken(model.agents.select(lambda robot: robot.committed))
    assert model.run().converged
    assert spoken(model.agents) == {held}


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_with_changes_waiting_goes_on_as_the_original(game, clone):
    original = agreed(game, transcript=True)
    original.add_robots(3)
    original.agents[0].remove()
    copied = clone(original)
    for model in (original, copied):
        model.add_robots()
        assert len(set(model.agents.get("unique_id"))) == 15
    assert clone(copied.run()).transcript.equals(original.run().transcript)


def test_a_change_that_is_refused_leaves_the_game_as_it_was(game):
    model, untouched, other = (game(3, SCORES, rng=1) for _ in range(3))
    robot, stranger = model.agents[0], other.agents[0]
    for change, message in [
        (lambda: model.remove_robots(model.agents[:2]), "at least two"),
        (lambda: model.remove_robots([robot, stranger]), "not one of this game's"),
        (model.remove_all_agents, "at least two"),
        (lambda: model.register_agent(stranger), "cannot be put"),
        (lambda: model.add_robots(0), "whole number"),
        (lambda: model.add_robots(10**9), "at most"),
        (lambda: model.add_robots(links=[robot]), "takes no links"),
        (lambda: model.add_robots(lexicon=3), "lexicon cannot be 3"),
        (lambda: model.add_robots(learner="roth-erev", role="judge"), "role 'judge'"),
        (lambda: game.robot_class(model, colour="red"), "no colour"),
        (lambda: model.add_objects(-1), "whole number"),
        (lambda: model.add_objects(10**9), "limit|memory"),
        (lambda: setattr(robot, "lexicon", {"?": 1}), "lexicon"),
        (lambda: setattr(robot, "learner", "sage"), "Unknown learner"),
        (lambda: model.join(model), "another"),
        (lambda: model.join(other, links=[]), "links takes pairs"),
        (lambda: model.remove_robots(3), "not one of this game's"),
        (lambda: model.join(game(3, **{TOPICS[game.name]: 5})), "same topics"),
        (lambda: model.join(other, [(stranger, robot)]), "not one of this game's"),
        (lambda: model.join(other, [(robot, stranger, 2)]), "not weighted"),
    ]:
        with pytest.raises(ParameterError, match=message):
            change()
    assert len(model.agents) == 3
    assert model.run() == untouched.run()


def test_an_edited_set_of_agents_is_noticed_and_other_agents_are_welcome(game):
    model = game(6, SCORES, rng=1)
    observer = mesa.Agent(model)
    model.step()
    observer.remove()
    robot = model.agents[0]
    model.agents.remove(robot)
    with pytest.raises(ParameterError, match=r"robot\.remove\(\)"):
        model.step()
    model.agents.add(robot)
    assert model.run().consensus_time == game(6, SCORES, rng=1).run().consensus_time
