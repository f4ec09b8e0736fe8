"""The grammar game and its evolution model in plain Python, with real strings."""

import itertools
import random
from collections import Counter

import nltk


class Scene:
    """`objects` are dicts, and `situations` are (figure, relation, ground) by their numbers."""

    def __init__(self, objects, situations):
        self.objects = objects
        pairs = itertools.permutations(range(len(objects)), 2)
        self.all = [(f, r, g) for f, g in pairs if (r := self.relation(objects[f], objects[g]))]
        assert set(situations) <= set(self.all)
        self.situations = situations
        self.slots = {s: self.fill(s) for s in self.all}
        self.known = {}

    @classmethod
    def of(cls, game):
        items = game.scene.items
        numbered = [(items.index(f), r, items.index(g)) for f, r, g in game.emerged.situations]
        return cls(game.scene.describe(), numbered)

    @staticmethod
    def relation(figure, ground):
        dx, dy = figure["x"] - ground["x"], figure["y"] - ground["y"]
        if abs(dx) == abs(dy):
            return None
        return ("left", "right")[dx > 0] if abs(dx) > abs(dy) else ("front", "behind")[dy > 0]

    def fill(self, situation):
        words = {"RELATION": situation[1]}
        for part, number in (("FIGURE", situation[0]), ("GROUND", situation[2])):
            for name, word in self.objects[number].items():
                words[part if name == "name" else f"{part}_{name.upper()}"] = word
        return words

    def say(self, template, situation):
        words = self.slots[situation]
        return " ".join([words.get(symbol, symbol) for symbol in template])

    def heard(self, template, situation):
        """The sentence, or None unless it identifies the situation."""
        if template is None:
            return None
        sentence, key = self.say(template, situation), (template, situation)
        if key not in self.known:
            self.known[key] = [self.say(template, s) for s in self.all].count(sentence) == 1
        return sentence if self.known[key] else None


def read(text):
    """{nonterminal: bodies}, the start first."""
    rules = {}
    for production in nltk.CFG.fromstring(text).productions():
        rules.setdefault(str(production.lhs()), []).append(tuple(map(str, production.rhs())))
    return rules


def derive(rules, choose):
    """A template, or None past 64 words, and the choices made."""
    template, used, pending = [], [], [next(iter(rules))]
    while pending:
        symbol = pending.pop()
        if symbol not in rules:
            template.append(symbol)
        elif len(rules[symbol]) == 1:
            pending += reversed(rules[symbol][0])
        elif (choice := choose(symbol)) is not None:
            used.append((symbol, choice))
            pending += reversed(rules[symbol][choice])
        else:
            return None, used
        if len(template) > 64:
            return None, used
    return tuple(template), used


class Automaton:
    """A robot that learns by L_RP."""

    def __init__(self, rules, rng, rate, penalty):
        self.rules, self.rng, self.rate, self.penalty = rules, rng, rate, penalty
        self.chances = {head: [1 / len(bodies)] * len(bodies) for head, bodies in rules.items()}

    def choose(self, head):
        return self.rng.choices(range(len(self.chances[head])), self.chances[head])[0]

    def speak(self, scene, situation):
        template, used = derive(self.rules, self.choose)
        return scene.heard(template, situation), used

    def learn(self, used, reward):
        for head, choice in used:
            chances = self.chances[head]
            if reward > 0:
                chances[:] = [p * (1 - self.rate * reward) for p in chances]
                chances[choice] += self.rate * reward
            else:
                spread = self.penalty / (len(chances) - 1)
                chances[:] = [
                    p * (1 - self.penalty) + spread * (i != choice) for i, p in enumerate(chances)
                ]


def play(
    text,
    scene,
    robots,
    rounds,
    seed,
    comparison="team",
    rate=0.05,
    penalty=0.0,
    rewarded="both",
    penalised="both",
    graph=None,
    teacher=None,
):
    """The efficiency in each round. A `teacher` is robot 0, with these {nonterminal: choice}."""
    rng, rules = random.Random(seed), read(text)
    team = [Automaton(rules, rng, rate, penalty) for _ in range(robots)]
    if teacher:
        team[0].choose, team[0].learn = teacher.get, lambda used, reward: None
    pairs = (
        list(graph.edges if graph else itertools.combinations(range(robots), 2))
        if graph or comparison == "pairs"
        else []
    )

    def together(situation):
        spoken = [robot.speak(scene, situation) for robot in team]
        counts = Counter(said for said, _ in spoken)
        if graph:
            matches = [
                sum(spoken[j][0] == said for j in graph[i]) * bool(said)
                for i, (said, _) in enumerate(spoken)
            ]
        else:
            matches = [counts[said] - 1 if said else 0 for said, _ in spoken]
        efficiency = sum(matches) / (2 * len(pairs) if graph else robots * (robots - 1))
        for i, (said, used) in enumerate(spoken):
            share = matches[i] / (len(graph[i]) if graph else robots - 1)
            reward = efficiency if rewarded == "team" else share
            who = rewarded if reward else penalised
            if (
                who == "both"
                or (who == "one" and rng.random() < 0.5)
                or (who == "team" and (reward or not efficiency))
            ):
                team[i].learn(used, reward)
            if teacher and said != spoken[0][0] and (not graph or 0 in graph[i]):
                team[i].learn(spoken[0][1], 1)
        return efficiency

    def dialogue(pair, situation):
        spoken = {i: team[i].speak(scene, situation) for i in pair}
        (one, _), (other, _) = spoken.values()
        reward = int(one == other and one is not None)
        who = rewarded if reward else penalised
        for i in {"both": pair, "team": pair, "one": [rng.choice(pair)], "nobody": []}[who]:
            team[i].learn(spoken[i][1], reward)
        if who == "team":
            overheard = spoken[rng.choice(pair)][1]
            for i in set(range(robots)) - set(pair):
                team[i].learn(overheard, reward)
        if teacher and 0 in pair and not reward:
            team[max(pair)].learn(spoken[0][1], 1)
        return reward

    efficiencies = []
    for _ in range(rounds):
        if comparison == "team":
            outcomes = [together(situation) for situation in scene.situations]
        else:
            rng.shuffle(pairs)
            outcomes = [dialogue(pair, s) for pair in pairs for s in scene.situations]
        efficiencies.append(sum(outcomes) / len(outcomes))
    return efficiencies


def evolve(
    text, scene, robots, rounds, seed, pool=8, codons=16, wraps=2, crossover=0.9, mutation=0.2
):
    """The matches among the best grammars after each generation."""
    rng, rules = random.Random(seed), read(text)

    def sentences(genes):
        stream = iter(genes * (wraps + 1))

        def choose(head):
            return None if (codon := next(stream, None)) is None else codon % len(rules[head])

        template = derive(rules, choose)[0]
        return [scene.heard(template, situation) for situation in scene.situations]

    def matches(one, other):
        return sum(a == b and a is not None for a, b in zip(one, other, strict=True))

    pools = [
        [[rng.randrange(2**15) for _ in range(codons)] for _ in range(pool)] for _ in range(robots)
    ]
    bests, history = [sentences(own[0]) for own in pools], []
    for _ in range(rounds):
        for robot, own in enumerate(pools):
            others = bests[:robot] + bests[robot + 1 :]
            fitness = [
                (sum(matches(said, other) for other in others), matches(said, said))
                for said in map(sentences, own)
            ]
            children = [own[rng.choice([i for i in range(pool) if fitness[i] == max(fitness)])]]
            while len(children) < pool:
                mother, father = (
                    own[max(rng.choices(range(pool), k=2), key=fitness.__getitem__)]
                    for _ in range(2)
                )
                cut = rng.randrange(1, codons) if rng.random() < crossover else codons
                children.append(
                    [
                        rng.randrange(2**15) if rng.random() < mutation else codon
                        for codon in mother[:cut] + father[cut:]
                    ]
                )
            pools[robot], bests[robot] = children, sentences(children[0])
        history.append(sum(matches(*pair) for pair in itertools.combinations(bests, 2)))
    return history
