"""The naming game in plain Python, sharing no code with the package."""

import itertools
import math
import random
from collections import Counter


def minimal(held, word, won):
    if won:
        held.update(dict.fromkeys(held, 0.0) | {word: 1.0})


def roth_erev(held, word, won):
    if won:
        held.update({w: x + 1 if w == word else x / 2 for w, x in held.items()})


def delta(held, word, won):
    held[word] += 0.1 * (won - held[word])
    if won:
        held.update({w: x / 2 for w, x in held.items() if w != word})


def reward_inaction(held, word, won):
    if won:
        held.update({w: x / 2 + 0.5 * (w == word) for w, x in held.items()})


def scores(held, word, won):
    for w in held if won else [word]:
        held[w] = round(min(1, max(0, held[w] + (0.1 if won and w == word else -0.1))), 6)


# The update, the starting weight (None: 1/n), and epsilon (None: in proportion).
LEARNERS = {
    "minimal": (minimal, 1.0, None),
    "roth-erev": (roth_erev, 1.0, None),
    "delta-rule": (delta, 0.5, None),
    "q-learning": (delta, 0.5, 0.01),
    "reward-inaction": (reward_inaction, None, None),
    "lateral-inhibition": (scores, 0.5, 0.0),
}


def best(held):
    top = max(held.values(), default=0)
    return [word for word, weight in held.items() if weight == top]


def chances(held, epsilon):
    if epsilon is None:
        return {word: weight / sum(held.values()) for word, weight in held.items()}
    top = best(held)
    return {w: epsilon / len(held) + (1 - epsilon) * (w in top) / len(top) for w in held}


def pair_chances(graph, pairing):
    """The chance of each (speaker, hearer)."""
    return {
        (s, h): 1 / (2 * graph.number_of_edges())
        if pairing == "edge"
        else 1 / (len(graph) * graph.degree[s if pairing == "speaker" else h])
        for s in graph
        for h in graph[s]
    }


def expected_efficiency(team, pairs, epsilon):
    return sum(
        chance * p * (word in team[hearer][topic]) / len(team[speaker])
        for (speaker, hearer), chance in pairs.items()
        for topic in range(len(team[speaker]))
        for word, p in chances(team[speaker][topic], epsilon).items()
    )


def agreement(team):
    shares = [
        len(set(best(a[topic])) & set(best(b[topic])))
        / (len(best(a[topic])) * len(best(b[topic])) or 1)
        for a, b in itertools.combinations(team, 2)
        for topic in range(len(a))
    ]
    return sum(shares) / len(shares)


def dialogues(rng, graph, pairs, objects, schedule):
    while schedule == "all-pairs":
        for edge in rng.sample(list(graph.edges), graph.number_of_edges()):
            yield from ((*rng.sample(edge, 2), topic) for topic in range(objects))
    while True:
        for pair in rng.choices(list(pairs), list(pairs.values()), k=200):
            yield *pair, rng.randrange(objects)


def play(
    seed,
    graph,
    learner="minimal",
    objects=1,
    pairing="speaker",
    schedule="random",
    beta=1,
    rewarded="both",
    penalised="both",
):
    """The consensus time, the peak of words and the cumulative efficiency."""
    rng, (update, initial, epsilon) = random.Random(seed), LEARNERS[learner]
    team = [[{} for _ in range(objects)] for _ in graph]
    pairs, tally, next_check = pair_chances(graph, pairing), Counter(), 1

    def forget(held):
        cutoff = max(math.nextafter(1e-9, 1), 1e-6 * max(held.values()))
        for word in [word for word, weight in held.items() if weight < cutoff]:
            del held[word]

    def adopt(held, word):
        if initial is None:
            held.update({w: x * len(held) / (len(held) + 1) for w, x in held.items()})
        held[word] = initial or 1 / (len(held) + 1)
        forget(held)

    def agreed():
        for topic in range(objects):
            first = best(team[0][topic])
            if len(first) != 1 or any(best(robot[topic]) != first for robot in team):
                return False
        return expected_efficiency(team, pairs, None if epsilon is None else 0) >= 0.95

    for time, (s, h, topic) in enumerate(dialogues(rng, graph, pairs, objects, schedule), 1):
        speaker, hearer = team[s][topic], team[h][topic]
        tally["words"] -= len(speaker) + len(hearer)
        if not speaker:
            adopt(speaker, time)
        odds = chances(speaker, epsilon)
        (word,) = rng.choices(list(odds), list(odds.values()))
        won = word in hearer
        if won:
            roles = {"speaker": speaker, "hearer": hearer} if rng.random() < beta else {}
        else:
            roles = {"speaker": speaker}
            adopt(hearer, word)
        for role, held in roles.items():
            if (rewarded if won else penalised) in ("both", role):
                update(held, word, won)
                forget(held)
        tally.update(words=len(speaker) + len(hearer), wins=won)
        tally["peak"] = max(tally["peak"], tally["words"])
        if time == next_check:
            next_check += 1 if learner == "minimal" else max(1, time // 100)
            if agreed():
                return time, tally["peak"], tally["wins"] / time
    raise AssertionError
