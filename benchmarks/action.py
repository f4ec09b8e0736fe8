"""Times the action game against the naming game with the same learner, and against plain Python."""

from timing import compare, heading, plain_timer, timer

from langgames import ActionGame, NamingGame

import plain_action  # isort: skip

LONG = {"limit": 10**6, "until": "limit"}
CASES = {
    "10 robots, 10⁶ games": ({"population": 10, **LONG}, {}),
    "10 robots, to consensus": ({"population": 10}, {}),
    "100 robots, to consensus": ({"population": 100}, {}),
    "1,000 robots, 10⁶ games": ({"population": 1000, **LONG}, {}),
    "100, no mirror": ({"population": 100, **LONG}, {"mirror": False}),
    "100, whole commands": ({"population": 100, **LONG}, {"utterance": "whole"}),
    "100, 30 things": ({"population": 100, **LONG}, {"things": 30}),
    "100, minimal": ({"population": 100, "learner": "minimal", **LONG}, {}),
    "100, roth-erev": ({"population": 100, "learner": "roth-erev", **LONG}, {}),
}


def against_naming():
    heading("Action; naming has an object for each meaning", "naming")
    for name, (team, world) in CASES.items():
        team = {"learner": "lateral-inhibition"} | team
        objects = len(ActionGame(**world).emerged.words)
        naming = timer(NamingGame, objects=objects, **team)
        compare(name, timer(ActionGame, **team, **world), naming, 0.1, turns=3)


def against_plain_python():
    heading("Against plain Python", "plain")
    for robots in (10, 100):
        model = ActionGame(robots)

        def play(seed, model=model):
            game = plain_action.like(model, seed)
            return len([game.play() for _ in range(50_000)])

        compare(
            f"{robots} robots, 50,000 games",
            timer(ActionGame, population=robots, limit=50_000, until="limit"),
            plain_timer(play),
            100,
            turns=3,
        )


if __name__ == "__main__":
    against_naming()
    against_plain_python()
