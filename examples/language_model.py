"""A `dilemma` agent that asks a language model for each move.

    export MODEL_API_URL=https://HOST/v1/chat/completions MODEL_API_KEY=...
    arena run dilemma llm=language_model.py,model=NAME --trust llm --move-time 60 --set rounds=10

The key comes from the environment, because an entrant's parameters are stored with the results.
"""

import json
import os
import re
import urllib.request

from arena import Agent

MOVES = ("cooperate", "defect")
TASK = (
    "You play {rounds} rounds of the prisoner's dilemma, for the highest total score. "
    "Answer with one word: cooperate or defect."
)


class Asker(Agent):
    """Talks to any service that has the chat completions interface."""

    def __init__(self, model: str = "default"):
        self.model = model
        self.history = []
        self.failures = 0

    def act(self, observation):
        if observation.round > 0:
            mine, theirs = MOVES[observation.mine], MOVES[observation.theirs]
            self.history.append(f"You chose {mine}, and your rival chose {theirs}.")
        try:
            answer = self.ask("\n".join(self.history) or "This is the first round.")
        except OSError as error:
            answer = ""
            print(error)
        if said := re.findall("|".join(MOVES), answer.lower()):
            return MOVES.index(said[-1])
        # A late or unclear answer costs one move, where an exception would forfeit the match.
        self.failures += 1
        self.note(failures=self.failures)
        return observation.theirs or 0

    def ask(self, question):
        messages = [
            {"role": "system", "content": TASK.format(rounds=self.seat.rules.rounds)},
            {"role": "user", "content": question},
        ]
        request = urllib.request.Request(
            os.environ["MODEL_API_URL"],
            json.dumps({"model": self.model, "messages": messages}).encode(),
            {
                "Authorization": f"Bearer {os.environ['MODEL_API_KEY']}",
                "Content-Type": "application/json",
            },
        )
        with urllib.request.urlopen(request, timeout=0.8 * self.seat.time_left()) as response:
            return json.load(response)["choices"][0]["message"]["content"]
