"""Learn the dilemma in a Gymnasium environment, and write the result as an agent.

python examples/train_policy.py learned
arena run dilemma learned
"""

import sys
from pathlib import Path

import numpy as np

from arena_pettingzoo import gym_env

AGENT = """\
from pathlib import Path

import numpy as np

from arena_pettingzoo import Policy


class Learned(Policy):
    def start(self):
        self.values = np.load(Path(__file__).with_name("values.npy"))

    def predict(self, observation, mask):
        return self.values[observation["mine"][1], observation["theirs"][1]].argmax()
"""

folder = Path(sys.argv[1])
folder.mkdir()
rng = np.random.default_rng(0)
values = np.zeros((2, 2, 2))  # by this seat's last move, the rival's, and the next action

with gym_env("dilemma", ["tit-for-tat"]) as env:
    for episode in range(20):
        observation, _ = env.reset(seed=episode)
        over = False
        while not over:  # Q-learning from random play
            state = observation["mine"][1], observation["theirs"][1]
            action = rng.integers(2)
            observation, reward, over, _, _ = env.step(action)
            ahead = values[observation["mine"][1], observation["theirs"][1]].max()
            values[state][action] += 0.2 * (reward + 0.9 * ahead - values[state][action])

np.save(folder / "values.npy", values)
(folder / "agent.py").write_text(AGENT, encoding="utf-8")
