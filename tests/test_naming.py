import re

import networkx as nx
import numpy as np
import plain_naming
import pytest
from helpers import lexicons
from hypothesis import given
from hypothesis import strategies as st

from langgames import NamingGame, ParameterError
from langgames.games import pool
from langgames.games.spelling import spell
from langgames.games.vocabulary import Vocabulary
from learning import DeltaRule, LateralInhibition, Minimal, QLearning, RewardInaction, RothErev


@given(
    learner=st.sampled_from(list(plain_naming.LEARNERS)),
    graph=st.sampled_from([None, nx.lollipop_graph(4, 3), nx.star_graph(6)]),
    pairing=st.sampled_from(["speaker", "hearer", "edge"]),
    objects=st.integers(1, 3),
    limit=st.integers(1, 150),
    seed=st.integers(0, 1000),
)
def test_measures_are_what_the_lexicons_give(learner, graph, pairing, objects, limit, seed):
    game = NamingGame(7, learner, graph, pairing=pairing, objects=objects, limit=limit, rng=seed)
    final, team = game.run().final, lexicons(game)
    pairs = plain_naming.pair_chances(graph or nx.complete_graph(7), pairing)
    epsilon = plain_naming.LEARNERS[learner][2]
    words = [word for lexicon in team for held in lexicon.values() for word in held]
    assert final["expected_efficiency"] == pytest.approx(
        plain_naming.expected_efficiency(team, pairs, epsilon)
    )
    assert final["agreement"] == pytest.approx(plain_naming.agreement(team))
    assert final["words"] == len(words) == sum(game.agents.get("words"))
    assert final["distinct_words"] == len(set(words))
    assert final["synonymy"] == len(words) / (7 * objects)


@given(
    seed=st.integers(0, 1000), objects=st.integers(1, 3), network=st.sampled_from([None, "ring"])
)
def test_minimal_consensus_is_timed_to_the_interaction(seed, objects, network):
    def agreed(limit):
        game = NamingGame(6, network=network, objects=objects, limit=limit, rng=seed)
        converged, team = game.run().converged, lexicons(game)
        assert converged == all(x == team[0] and {*map(len, x.values())} == {1} for x in team)
        return converged

    time = NamingGame(6, network=network, objects=objects, rng=seed).run().consensus_time
    assert agreed(time)
    assert not agreed(time - 1)


def test_peak_words_is_the_highest_count_after_any_dialogue():
    finals = [NamingGame(5, "lateral-inhibition", limit=t, rng=3).run().final for t in range(1, 60)]
    words = [final["words"] for final in finals]
    assert [final["peak_words"] for final in finals] == np.maximum.accumulate(words).tolist()


def test_other_learners_need_the_threshold_too():
    lax, strict = (NamingGame(30, RothErev(), threshold=t, rng=1).run() for t in (0.5, 0.9999))
    assert lax.consensus_time < strict.consensus_time
    assert lax.final["agreement"] == strict.final["agreement"] == 1
    assert strict.final["expected_efficiency"] >= 0.9999


def test_exploration_does_not_bar_consensus():
    result = NamingGame(20, QLearning(**{"selection.epsilon": 0.3}), threshold=1, rng=1).run()
    assert result.converged
    assert result.final["expected_efficiency"] < 1


def test_tied_words_are_no_consensus_even_when_every_dialogue_succeeds():
    result = NamingGame(6, LateralInhibition(0, 0, 0), limit=5000, rng=1).run()
    assert (result.outcome, result.consensus_time, result.final["efficiency"]) == ("limit", None, 1)


def test_an_all_pairs_round_is_timed_and_recorded_from_inside():
    result = NamingGame(2000, schedule="all-pairs", rng=1).run()
    assert result.consensus_time < 2000 * 1999 / 2 / 5
    assert len(result.curves) > 20


@pytest.mark.parametrize("parameters", [{"beta": 0}, {"rewarded": "nobody"}])
def test_stalled_runs_never_converge_when_played_on(parameters):
    for seed in range(10):
        assert NamingGame(20, **parameters, rng=seed).run().outcome == "stalled"
        longer = NamingGame(20, **parameters, until="limit", limit=20_000, rng=seed).run()
        assert longer.final["distinct_words"] > 1


def test_unset_learner_parameters_take_the_games_defaults():
    def used(learner):
        return NamingGame(5, learner).run().parameters["learner"]

    assert used(RothErev()).inhibition == used("q-learning").inhibition == 0.5
    assert used(DeltaRule(rate=0.3)) == DeltaRule(rate=0.3, inhibition=0.5)
    assert used(RewardInaction()).rate == 0.5
    assert used(RewardInaction(rate=0.05)).rate == 0.05


def test_inventories_have_no_cap():
    game = NamingGame(600, beta=0, until="limit", limit=10**7, rng=1)
    distinct = game.run().final["distinct_words"]
    assert distinct > 250
    assert set(game.agents.get("words")) == {distinct}


@given(
    learner=st.sampled_from(["roth-erev", "q-learning", "reward-inaction"]), seed=st.integers(0, 99)
)
def test_no_negligible_word_is_held(learner, seed):
    game = NamingGame(30, learner, forget_below=0.4, limit=300, rng=seed)
    game.run()
    for lexicon in lexicons(game):
        assert min(lexicon[0].values()) >= 0.4 * max(lexicon[0].values())


def test_a_lost_words_place_goes_to_a_new_word():
    vocabulary = Vocabulary.empty(16)
    for serial in range(100):
        assert not vocabulary.is_full()
        word = vocabulary.invent()
        vocabulary.gain(word)
        assert (vocabulary.holders[word], vocabulary.serials[word]) == (1, serial)
        if serial % 10:
            vocabulary.lose(np.full(64, word), 0, 1)
    assert vocabulary.distinct() == 10


class WeightedMinimal(Minimal):
    """A subclass gets none of the shortcuts."""


def test_the_shortcut_without_weights_changes_no_run():
    games = [NamingGame(300, kind(), limit=6000, rng=1) for kind in (Minimal, WeightedMinimal)]
    short, full = (game.run() for game in games)
    assert (games[0].learner.keeps_weights, games[1].learner.keeps_weights) == (False, True)
    assert short.final == pytest.approx(full.final)
    assert lexicons(games[0]) == lexicons(games[1])


@pytest.mark.parametrize("learner", ["minimal", "roth-erev"])
@pytest.mark.parametrize("layout", [(1, 0, 500, 16), (3, 4, 2000, 400), (200, 16, 10**5, 1000)])
def test_the_layout_in_memory_changes_no_run(learner, layout, monkeypatch):
    def play():
        game = NamingGame(200, learner, objects=2, limit=7000, rng=1)
        return game.run().final, lexicons(game)

    final, team = play()
    room, width, *capacities = layout
    monkeypatch.setattr(
        pool.Plan, "dimensions", lambda plan: (room, width * (not plan.weighted), *capacities)
    )
    monkeypatch.setattr(pool.Plan, "outgrows_cache", lambda plan: True)
    assert play() == (pytest.approx(final), team)


def test_words_widen_when_the_vocabulary_outgrows_16_bits():
    game = NamingGame(3, objects=36_000, network=nx.path_graph(3), rng=1, limit=10**6)
    vocabulary = Vocabulary.empty(40_000)
    game._rules = game._rules._replace(
        inventories=game._rules.inventories._replace(vocabulary=vocabulary)
    )
    usual = NamingGame(3, objects=36_000, network=nx.path_graph(3), rng=1, limit=10**6)
    assert game.run().final == pytest.approx(usual.run().final)
    assert (game._rules.inventories.words.dtype, usual._rules.inventories.words.dtype) == (
        "i4",
        "u2",
    )


def test_spellings_are_pronounceable_and_never_collide():
    words = [spell(serial, key=12345) for serial in range(70**3 + 1000)]
    assert len(set(words)) == len(words)
    assert all(re.fullmatch("([^aeiou][aeiou]){3,4}", word) for word in words[::97])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"population": 1}, "population=1: it must be at least 2"),
        ({"population": 10**13}, "at most 100,000,000"),
        ({"population": 2.5}, "population=2.5.*integer"),
        ({"population": 10**8}, "GB of memory.*Lower the population"),
        ({"population": 10**5, "objects": 10**5}, "population × objects"),
        ({"populaton": 5}, "Did you mean 'population'"),
        ({"seed": 5}, "rng="),
        ({"rng": -1}, "seed cannot be -1"),
        ({"learner": "roth-erv"}, "Did you mean 'roth-erev'"),
        (
            {"learner": "q-learning", "learner.rate": 7},
            "rate=7: it must be at least 0 and at most 1",
        ),
        ({"learner": "roth-erev", "learner.forgeting": 0.1}, "Did you mean 'forgetting'"),
        ({"learner": DeltaRule(initial=0)}, "set initial above"),
        ({"beta": float("nan")}, "beta=nan"),
        ({"rewarded": "all"}, "'both', 'speaker', 'hearer' or 'nobody'"),
        ({"schedule": "all-pairs", "pairing": "edge"}, "no use for a pairing"),
        ({"model_reporters": {"words": "rounds"}}, "rename your reporter"),
    ],
    ids=str,
)
def test_bad_input_is_named(parameters, message):
    with pytest.raises(ParameterError, match=message):
        NamingGame(**parameters)
