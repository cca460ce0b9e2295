"""Whether an arena's forward model agrees with its game, and whether its copies are sound."""

import copy
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from arena.errors import IllegalActionError, MismatchError
from arena.forward_model import ForwardModel
from arena.game import Game
from arena.hosting.agent_side.driver import setup_decoder
from arena.inputs.rules import typed_public_rules
from arena.match.play import new_game
from arena.plans.plan import MatchPlan
from arena.records.action_log import Actions, read_actions
from arena.records.results import MatchRecord
from arena_protocols.codec import Decoder, encode

FIRST_STEPS, THEN_EVERY = 12, 50
"""The steps of a match at which models are built."""
PLAYOUT = 8


def check_forward_model(plan: MatchPlan, record: MatchRecord) -> None:
    """Replay a match, and try a model of each seat's along the way. Raises on a breach.

    Each is built as in an agent, from nothing but messages, so it cannot hold anything hidden.
    """
    arena, game, _ = new_game(plan)
    rules = typed_public_rules(arena, plan.conditions.rules)
    if not arena.has_forward_model(rules) or record.actions is None:
        return
    decode: Decoder[Any] = Decoder(arena.observation)

    def build(seat: int, observation: bytes) -> ForwardModel:
        setup = setup_decoder(arena.name)(encode(game.setup(seat)))
        builder = arena.forward_model(rules, setup, seat, len(plan.seats), np.random.default_rng(0))
        return builder(decode(observation))

    for number, recorded in enumerate(read_actions(record.actions)):
        asked = game.observe()
        actions = {seat: game.check(seat, recorded[seat]) for seat in asked}
        models = []
        if number < FIRST_STEPS or number % THEN_EVERY == 0:
            for seat in {min(asked), max(asked)}:
                make = partial(build, seat, encode(asked[seat]))
                _check_copies(make)
                models.append(make())
                _check_actions(models[-1], game, actions)
        before = list(game.scores())
        game.step(actions)
        for model in models:
            if model.exact:
                _check_step(model, game, actions, np.subtract(game.scores(), before))


def _check_actions(model: ForwardModel, game: Game, actions: Actions) -> None:
    _require(
        set(model.acting()) == model.observe().keys() == actions.keys(),
        "asks other seats than the game does",
    )
    for seat, action in actions.items():
        options = model.options(seat)
        offered = [model.action([values[end] for values in options]) for end in (0, -1)]
        try:
            for each in (*offered, model.sample(seat)):
                game.check(seat, each)
            model.check(seat, action)
        except IllegalActionError as error:
            raise MismatchError(f"the forward model and the game disagree: {error}") from None


def _check_copies(make: Callable[[], ForwardModel]) -> None:
    """A copy must play as a new model does with the same luck, whatever other copies have done."""
    expected, model = _play_out(make()), make()
    _require(_play_out(make()) == expected, "draws luck that does not come from its `rng`")
    for duplicate in (type(model).copy, copy.deepcopy):
        _require(
            _play_out(duplicate(model)) == expected,
            "has copies that play differently, or that share state with it: see `unshare`",
        )
    _require(_play_out(model) == expected, "shares state with its copies: see `unshare`")


def _play_out(model: ForwardModel) -> bytes:
    model.rng = np.random.default_rng(1)
    seen = []
    for _ in range(PLAYOUT):
        if not (acting := model.acting()):
            break
        model.step({seat: model.sample(seat) for seat in acting})
        _require(all(map(math.isfinite, model.scores())), "gives a score that is not finite")
        seen.append(encode((model.observe(), list(model.scores()))))
    return b"".join(seen)


def _check_step(model: ForwardModel, game: Game, actions: Mapping[int, Any], gains: Any) -> None:
    before = list(model.scores())
    model.step(actions)
    _require(
        encode(model.observe()) == encode(game.observe())
        and np.allclose(np.subtract(model.scores(), before), gains),
        "says that it is exact, but a step has another result than in the game",
    )


def _require(holds: bool, breach: str) -> None:
    if not holds:
        raise MismatchError(f"the forward model {breach}")
