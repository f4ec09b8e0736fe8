import itertools
import math

import networkx as nx
import numpy as np
import plain_naming
import plain_signaling
import pytest
from helpers import assert_same_mean, lexicons
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from langgames import ParameterError, SignalingGame, sweep
from langgames.games.signaling import game as module
from langgames.games.signaling.stakes import stakes_of
from learning import DeltaRule, LateralInhibition, Learner, QLearning, RothErev, RuleError

PAIR = {(0, 1): 1}
ACROSS = dict.fromkeys(itertools.product((0, 1, 2), (3, 4)), 1)
ALL = dict.fromkeys(itertools.permutations(range(4), 2), 1)
LOLLIPOP = nx.lollipop_graph(3, 2)
GRADED = [[1, 0.4, 0], [0.3, 1, 0.3], [0, 0.2, 0.8]]


@pytest.mark.parametrize(
    ("pairs", "team", "rules"),
    [
        *((PAIR, {}, {"learner": name, "states": 3}) for name in plain_signaling.LEARNERS),
        (PAIR, {}, {"states": 3, "signals": 2, "prior": [0.6, 0.3, 0.1]}),
        (PAIR, {}, {"signals": 9, "acts": 3, "payoffs": [[2, 0, 1], [0, 2, 1]]}),
        (PAIR, {}, {"states": 3, "payoffs": GRADED, "learner": "lateral-inhibition"}),
        (PAIR, {}, {"sender_payoffs": [[1, 0], [1, 0.5]]}),
        (PAIR, {}, {"states": 4, "signals": 2, "senders": 2}),
        (PAIR, {}, {"states": 4, "signals": 3, "senders": 2, "noise": 0.1}),
        (PAIR, {}, {"states": 3, "invention": True}),
        (PAIR, {}, {"invention": True, "learner": "delta-rule"}),
        (PAIR, {}, {"rewarded": "speaker"}),
        (
            PAIR,
            {},
            {"learner": "q-learning", "states": 4, "rewarded": "hearer", "penalised": "speaker"},
        ),
        (ACROSS, {"population": 5}, {"learner": "q-learning", "states": 3}),
        (ACROSS, {"population": 5}, {"invention": True, "noise": 0.1}),
        (ALL, {"population": 4, "roles": "both"}, {"noise": 0.05, "turnover": 0.01}),
        (
            ALL,
            {"population": 4},
            {"matrix": "shared", "learner": "lateral-inhibition", "states": 3, "signals": 4},
        ),
        (ALL, {"population": 4}, {"matrix": "shared", "turnover": 0.02}),
        (
            plain_naming.pair_chances(LOLLIPOP, "hearer"),
            {"network": LOLLIPOP, "pairing": "hearer"},
            {"learner": "q-learning"},
        ),
    ],
    ids=lambda value: " ".join(f"{k}={v}" for k, v in value.items() if isinstance(k, str)),
)
@pytest.mark.thorough
def test_kernels_match_plain_python_in_distribution(pairs, team, rules):
    plain = np.array([plain_signaling.play(seed, 200, pairs, **rules) for seed in range(300)]).T
    runs = sweep(
        SignalingGame, replicates=600, rng=1, limit=200, until="limit", **team, **rules
    ).runs
    for measure, expected in zip(("cumulative_efficiency", "repertoire"), plain, strict=True):
        assert_same_mean(runs[measure], expected.mean(), stats.sem(expected))
        assert stats.ks_2samp(runs[measure], expected, method="asymp").pvalue > 1e-4


def tables(robot, epsilon):
    """{state: {message: chance}} and {message: [each act's chance]}, or None for a missing role."""

    def chances(weights):
        return dict(
            zip(weights, plain_signaling.chances(list(weights.values()), epsilon), strict=True)
        )

    lexicon = robot.lexicon
    sending = [table for name, table in lexicon.items() if name != "receiver"]
    receiving = lexicon.get("receiver")
    if "matrix" in lexicon:
        receiving = {m: {s: row[m] for s, row in sending[0].items()} for m in sending[0][0]}
    says = sending and {
        state: {
            tuple(t for t, _ in terms) if len(terms) > 1 else terms[0][0]: math.prod(
                p for _, p in terms
            )
            for terms in itertools.product(*(chances(table[state]).items() for table in sending))
        }
        for state in sending[0]
    }
    return says, receiving and {m: list(chances(w).values()) for m, w in receiving.items()}


@pytest.mark.parametrize(
    ("pairs", "settings"),
    [
        (PAIR, {"prior": [0.5, 0.3, 0.2], "payoffs": GRADED, "sender_payoffs": np.eye(3)}),
        (PAIR, {"senders": 2, "signals": 2}),
        (ACROSS, {"population": 5, "invention": True}),
        (ALL, {"population": 4, "roles": "both", "learner": "q-learning", "signals": 10}),
        (ALL, {"population": 4, "matrix": "shared", "signals": 2}),
        (plain_naming.pair_chances(LOLLIPOP, "speaker"), {"network": LOLLIPOP}),
    ],
    ids=lambda value: " ".join(k for k in value if isinstance(k, str)),
)
def test_measures_follow_from_the_lexicons(pairs, settings):
    game = SignalingGame(states=3, limit=150, until="limit", rng=2, **settings)
    final, prior = game.run().final, settings.get("prior", [1 / 3] * 3)
    team = [tables(robot, 0.01 if "learner" in settings else None) for robot in game.agents]

    def worth(table):
        return sum(
            weight * prior[s] * p * np.dot(team[hearer][1][m], table[s])
            for (speaker, hearer), weight in pairs.items()
            for s, row in team[speaker][0].items()
            for m, p in row.items()
        ) / sum(pairs.values())

    joint = np.mean(
        [[list(row.values()) for row in says.values()] for says, _ in team if says], axis=0
    )
    joint *= np.array(prior)[:, None]
    both, of_state, of_signal = (
        stats.entropy(p, base=2) for p in (joint.ravel(), prior, joint.sum(0))
    )
    expected = {
        "expected_efficiency": worth(np.eye(3)),
        "sender_payoff": worth(np.eye(3)),
        "receiver_payoff": worth(settings.get("payoffs", np.eye(3))),
        "mutual_information": of_state + of_signal - both,
        "synonymy": 2 ** (both - of_state),
        "homonymy": 2 ** (both - of_signal),
    }
    team = [tables(robot, 0) for robot in game.agents]
    if game.roles == "fixed":
        expected["agreement"] = worth(np.eye(3))
    else:
        expected["agreement"] = np.mean(
            [
                sum(one[s][m] * other[s][m] for m in one[s])
                for (one, _), (other, _) in itertools.combinations(team, 2)
                for s in range(3)
            ]
        )
    assert {name: final[name] for name in expected} == pytest.approx(expected)


def frozen(*languages, **settings):
    """A game whose robots hold these lexicons and do not learn, after one round."""
    game = SignalingGame(
        len(languages),
        rewarded="nobody",
        penalised="nobody",
        limit=len(languages),
        rng=1,
        **settings,
    )
    for robot, language in zip(game.agents, languages, strict=True):
        robot.lexicon = language
    return game.run()


def pair(sender, receiver, **settings):
    return frozen(
        {"sender": sender},
        {"receiver": receiver},
        states=len(sender),
        signals=len(receiver),
        **settings,
    )


def test_pooling_is_never_consensus_however_many_states_there_are():
    result = frozen(*[[0, *range(39)]] * 2, states=40)
    assert result.final["expected_efficiency"] == pytest.approx(39 / 40 * 0.99**2, abs=1e-4)
    assert (result.outcome, result.emerged.kind) == ("limit", "partial pooling")
    assert result.emerged.pools == (((0, 1), (0,), 0),)
    assert "Partial pooling: states 0 and 1 share signal 0." in str(result)
    assert result.to_dict()["emerged"]["pools"] == [{"states": (0, 1), "signals": (0,), "act": 0}]


@pytest.mark.parametrize(
    ("sender", "receiver", "settings", "converged", "kind"),
    [
        ([[99, 1], [1, 99]], [[99, 1], [1, 99]], {}, True, "signaling system"),
        ([[9, 1], [1, 9]], [[9, 1], [1, 9]], {}, False, "unsettled"),
        ([[9, 1], [1, 9]], [[9, 1], [1, 9]], {"threshold": 0.8}, True, "signaling system"),
        ([[1, 1, 0], [0, 0, 1]], [[1, 0], [1, 0], [0, 1]], {}, True, "signaling system"),
        # A rare state with a tie: the payoff is there, but a preferred option fails.
        ([[1, 0], [1, 1]], [[1, 0], [0, 1]], {"prior": [0.99, 0.01]}, False, "total pooling"),
        ([[1, 0], [1, 1]], [[1, 0], [1, 0]], {"prior": [0.99, 0.01]}, False, "total pooling"),
        ([[1, 0], [0, 1], [1, 0]], [[1, 0, 1], [0, 1, 0]], {}, True, "bottleneck"),
        (
            [[1, 0], [0, 1], [1, 0]],
            [[1, 0, 0], [0, 1, 0]],
            {"prior": [0.33, 0.33, 0.34]},
            False,
            "partial pooling",
        ),
        (
            [[1, 0], [0, 1], [1, 0]],
            [[1, 0, 0], [0, 1, 0]],
            {"prior": [0.5, 0.5, 0]},
            True,
            "signaling system",
        ),
        # Nearly flat payoffs: babbling earns 98% of the best.
        (
            [[6, 5], [5, 6]],
            [[6, 5], [5, 6]],
            {"payoffs": [[1, 0.96], [0.96, 1]]},
            False,
            "total pooling",
        ),
        (
            [[1, 0], [0, 1]],
            [[1, 0], [0, 1]],
            {"payoffs": [[0, -1], [-1, 0]]},
            True,
            "signaling system",
        ),
        (
            [[1, 0], [0, 1]],
            [[1, 0], [0, 1]],
            {"sender_payoffs": [[2, 1], [0, 1]]},
            True,
            "signaling system",
        ),
        (
            [[1, 0], [0, 1]],
            [[1, 0], [0, 1]],
            {"sender_payoffs": [[1, 0], [1, 0]]},
            False,
            "unsettled",
        ),
        ([[1, 0], [1, 0]], [[1, 0], [1, 0]], {"payoffs": [[1, 0], [1, 0]]}, False, "total pooling"),
    ],
)
def test_what_counts_as_consensus(sender, receiver, settings, converged, kind):
    result = pair(sender, receiver, **settings)
    assert (result.converged, result.emerged.kind) == (converged, kind)


def test_no_robot_needs_to_understand_itself_but_all_others_must():
    straight, crossed = np.eye(2), np.eye(2)[::-1]
    one, other = (
        {"sender": straight, "receiver": crossed},
        {"sender": crossed, "receiver": straight},
    )
    assert frozen(one, other, roles="both").converged
    result = frozen(one, other, one, other, network="ring")
    assert (result.final["expected_efficiency"], result.converged) == (1, False)
    assert result.emerged.kind == "dialects"
    assert "two sides" in result.notices[0]


@given(st.integers(0, 10**6), st.integers(2, 3))
def test_the_best_payoff_of_too_few_signals_is_that_of_the_best_acts(seed, signals):
    rng = np.random.default_rng(seed)
    payoffs, prior = (
        rng.integers(-2, 5, (5, 5)) * (np.eye(5) if seed % 3 == 0 else 1),
        rng.dirichlet([1] * 5),
    )
    best = max(
        prior @ payoffs[:, acts].max(axis=1) for acts in itertools.combinations(range(5), signals)
    )
    parameters = SignalingGame.Parameters(
        states=5, signals=signals, prior=prior, payoffs=payoffs
    ).settled()
    assert prior @ payoffs.max(axis=1) - stakes_of(parameters).slack == pytest.approx(best)


@pytest.mark.parametrize(
    "settings",
    [{"population": 4}, {"population": 3, "roles": "both", "signals": 3}, {"roles": "both"}],
    ids=str,
)
def test_minimal_teams_stall_or_agree_and_a_stalled_one_never_agrees(settings):
    runs = sweep(
        SignalingGame,
        replicates=150,
        rng=1,
        learner="minimal",
        limit=3000,
        until="limit",
        **settings,
    ).runs
    assert set(runs["outcome"]) == (
        {"consensus", "stalled"} if "population" in settings else {"consensus"}
    )
    assert ((runs["expected_efficiency"] == 1) == runs["converged"]).all()


def test_noise_or_turnover_rules_out_stalling():
    for unrest in ({"noise": 0.01}, {"turnover": 0.001}):
        assert (
            SignalingGame(30, "minimal", states=3, limit=3000, rng=1, **unrest).run().outcome
            == "limit"
        )


@pytest.mark.parametrize(
    "settings", [{}, {"matrix": "shared"}, {"senders": 2, "noise": 0.1}, {"signals": 11}], ids=str
)
def test_looking_ahead_changes_no_run(settings, monkeypatch):
    def play(rows):
        monkeypatch.setattr(module, "_LOOKS_AHEAD_FROM", rows)
        game = SignalingGame(20, states=3, limit=20_000, rng=1, **settings)
        return game.run().final, lexicons(game)

    assert play(0) == play(10**9)


def test_invention_keeps_only_signals_that_succeed_and_is_never_reinforced():
    game = SignalingGame(
        states=6, invention=True, limit=5000, until="limit", transcript=True, rng=1
    )
    result, sender = game.run(), game.agents[0].lexicon["sender"]
    dialogues = result.transcript
    firsts = dialogues[dialogues["said"] != "new"].drop_duplicates("said")
    assert firsts["said"].tolist() == list(range(result.final["repertoire"]))
    assert result.final["repertoire"] > 9  # so the tables have grown
    assert firsts["success"].all()
    assert not dialogues["success"][dialogues["said"] == "new"].any()
    for state, row in sender.items():
        wins = dialogues["said"][
            dialogues["success"] & (dialogues["topic"] == state)
        ].value_counts()
        assert row == {signal: 1 + wins.get(signal, 0) for signal in row}


def test_fixed_roles_on_a_network_are_its_two_sides_or_its_arrows():
    game = SignalingGame(6, network="ring", roles="fixed", transcript=True, limit=300, rng=1)
    assert game.agents.get("role") == ["sender", "receiver"] * 3
    assert set(game.run().transcript["speaker"]) == {0, 2, 4}
    arrows = nx.DiGraph([(1, 0), (2, 0)])
    game = SignalingGame(network=arrows, directed=True, roles="fixed", learner="q-learning", rng=1)
    assert game.agents.get("role") == ["receiver", "sender", "sender"]
    assert game.run().converged


def test_fixed_roles_meet_all_across_in_an_all_pairs_round():
    game = SignalingGame(5, roles="fixed", schedule="all-pairs", transcript=True)
    game.step()
    played = game.transcript[["speaker", "hearer", "topic"]].to_numpy().tolist()
    assert sorted(played) == [[*pair, state] for pair in ACROSS for state in (0, 1)]


def test_states_follow_the_prior():
    prior = [0.55, 0, 0.3, 0.149, 0.001]
    game = SignalingGame(states=5, prior=prior, limit=10**5, until="limit", transcript=True, rng=1)
    seen = np.bincount(game.run().transcript["topic"])
    assert seen[1] == 0
    assert stats.chisquare(np.delete(seen, 1), np.delete(prior, 1) * 10**5).pvalue > 1e-4


@pytest.mark.parametrize(
    "text", ["1,0;0,1/2", "[[1, 0], [0, 0.5]]", "1 0\n0 .5\n", "((1,0),(0,5e-1))"]
)
def test_a_table_as_people_type_it(text):
    assert SignalingGame(payoffs=text).payoffs == ((1, 0), (0, 0.5))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prior": [1.2, -0.2]}, "prior has the negative entry -0.2"),
        ({"prior": [0.5, 0.3, 0.2]}, "prior has 3 entries, but states is 2"),
        ({"prior": [0.5, 0.4]}, "prior sums to 0.9"),
        ({"prior": [math.nan, 1]}, r"prior\[0\] is nan"),
        ({"prior": "high,low"}, "prior must hold only numbers"),
        ({"prior": 0.5}, "prior has the wrong shape"),
        ({"prior": [0.9, 0.1], "schedule": "all-pairs"}, "no use for a prior"),
        ({"payoffs": np.eye(3)}, "payoffs has the shape 3 × 3, but states × acts is 2 × 2"),
        ({"payoffs": [[1, 0], [1]]}, "payoffs must hold only numbers, in rows of equal length"),
        ({"payoffs": [[]]}, "payoffs has the shape 1 × 0"),
        ({"sender_payoffs": [[1, 0], [math.inf, 1]]}, r"sender_payoffs\[1, 0\] is inf"),
        (
            {"payoffs": [[2, 0], [0, 1]], "learner": "reward-inaction"},
            "RewardInaction cannot take the payoff 2",
        ),
        (
            {"receiver_payoffs": [[1, -1], [0, 1]], "learner": LateralInhibition()},
            "-1 in receiver_payoffs",
        ),
        (
            {"payoffs": [[1, -1], [0, 1]], "learner": {DeltaRule(): 0.5, QLearning(): 0.5}},
            "DeltaRule cannot",
        ),
        (
            dict.fromkeys(("payoffs", "sender_payoffs", "receiver_payoffs"), np.eye(2)),
            "leave payoffs out",
        ),
        ({"states": 10**5}, "GB of memory.*lower states"),
        ({"states": 100, "population": 10**8}, "GB of memory"),
        ({"states": 100, "senders": 8}, "lower signals or senders"),
        ({"states": 1}, "at least 2"),
        ({"signals": 1}, "can say nothing"),
        ({"states": 3, "acts": 2}, "fewer acts than states"),
        ({"senders": 2, "invention": True}, "senders and invention cannot be combined"),
        ({"invention": True, "turnover": 0.1}, "invention and turnover cannot be combined"),
        ({"matrix": "shared", "acts": 3}, "leave acts out"),
        ({"matrix": "shared", "learner": RothErev(initial=5)}, "would not be used"),
        ({"population": 5, "network": "ring", "roles": "fixed"}, "use roles='both'"),
        ({"language": [0, 2]}, "language has 2 for a signal"),
        ({"language": {"sender": [[1, -1], [0, 1]]}}, "negative"),
        ({"population": 10, "invention": True, "committed": 0.2}, "need signals"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_by_name(settings, message):
    with pytest.raises(ParameterError, match=message):
        SignalingGame(**settings)


def test_a_users_learner_plays_and_its_faults_are_caught():
    class Stubborn(Learner):
        rate: float = 1.0

        def update(self, weights, choice, reward):
            weights[choice] += self.rate * reward

    assert (
        SignalingGame(2, Stubborn(), states=3, rng=1).run().final
        == SignalingGame(states=3, rng=1).run().final
    )
    with pytest.raises(RuleError, match=r"Stubborn failed .* negative"):
        SignalingGame(2, Stubborn(), payoffs=[[1, -5], [-5, 1]], rng=1).run()


def test_the_picture_shows_the_two_tables(tmp_path):
    result = SignalingGame(states=3, signals=4, rng=1).run()
    for figure in (result.plot(), result.emerged.plot(path=tmp_path / "tables.png")):
        sender, receiver = (axes.images[0].get_array() for axes in figure.axes if axes.images)
        assert np.array_equal(sender, result.emerged.sender)
        assert np.array_equal(receiver, result.emerged.receiver)
    assert np.trace(result.emerged.sender @ result.emerged.receiver) / 3 == pytest.approx(
        result.final["expected_efficiency"]
    )
