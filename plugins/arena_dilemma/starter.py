"""An agent for the dilemma. Try it with `arena run dilemma THIS_FILE`."""

from arena import Agent
from arena_dilemma import COOPERATE, DEFECT, Observation


class Grudger(Agent):
    """Cooperates until the rival has defected too often."""

    def __init__(self, patience: int = 1) -> None:  # set it with THIS_FILE,patience=3
        self.patience = patience
        self.betrayals = 0  # every match gets a new instance

    def act(self, observation: Observation) -> int:
        if observation.theirs == DEFECT:  # the rival's last move; None in the first round
            self.betrayals += 1
        return DEFECT if self.betrayals >= self.patience else COOPERATE
