"""What is drawn for a newcomer, and what is counted of a word, does not depend on who looks."""

import pytest
from helpers import lexicons

from langgames import ActionGame, GrammarEvolution, NamingGame, SignalingGame
from learning import LateralInhibition


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        (ActionGame, {"mirror": False}),
        (GrammarEvolution, {}),
        (SignalingGame, {"matrix": "shared"}),
    ],
)
def test_a_look_between_changes_does_not_change_the_run(game, settings):
    def played(looks):
        model = game(6, limit=2000, until="limit", rng=1, **settings)
        model.step()
        for change in (
            lambda: model.add_robots(9),
            lambda: model.agents[1].remove(),
            lambda: game.robot_class(model),
            lambda: setattr(model.agents[0], "lexicon", {}),
            lambda: model.add_robots(2),
            lambda: model.remove_robots(model.agents[2:9]),
        ):
            change()
            assert not looks or model.emerged
        return model.run().final, lexicons(model)

    assert played(True) == played(False)


@pytest.mark.parametrize(
    ("game", "settings", "meaning"),
    [
        (NamingGame, {}, 0),
        (ActionGame, {"postures": 1, "things": 0, "places": 0}, "raise the left arm"),
    ],
)
def test_a_word_that_is_forgotten_as_it_is_passed_on_still_counts(game, settings, meaning):
    model = game(1000, LateralInhibition(penalty=1), limit=3000, rng=0, **settings)
    for robot in model.agents:
        robot.lexicon = {meaning: [f"{robot.node}-{number}" for number in range(12)]}
    counted = model.run(every=3000).final["distinct_words"]
    assert counted == len({word for lexicon in lexicons(model) for word in lexicon[meaning]})
