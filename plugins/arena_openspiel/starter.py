"""An agent for OpenSpiel's games. Try it with `arena run openspiel THIS_FILE`."""

from arena import Agent
from arena_openspiel import Observation


class Greedy(Agent):
    """Takes a move that scores at once, where it can try moves, and otherwise any legal one."""

    def act(self, observation: Observation) -> int:
        # observation.tensor and observation.text say what this seat knows.
        moves = self.seat.rng.permutation(observation.legal).tolist()
        if not (self.seat.arena and self.seat.arena.has_forward_model(self.seat.rules)):
            return int(moves[0])
        model, me = self.seat.forward_model(observation), self.seat.index

        def score_after(move: int) -> float:
            game = model.copy()
            game.step({seat: game.sample(seat) for seat in game.acting()} | {me: move})
            return game.scores()[me]

        return int(max(moves, key=score_after))
