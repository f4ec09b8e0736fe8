"""What does an action game look like, while the words are still forming?"""

from langgames import ActionGame

game = ActionGame(population=4, limit=60, transcript=True, rng=1)
game.run()
game.animate("figures/action_story.gif", games=6)
game.run(limit=66)
print(game.story(61, 66))

print(game.run(limit=10**5))
game.emerged.plot(path="figures/action_story.png")
print("Saved figures/action_story.gif\nSaved figures/action_story.png")
