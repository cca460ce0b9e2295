"""The match loop: it asks the players, checks their actions and steps the game."""

from collections.abc import Mapping
from typing import Any

from arena.errors import IllegalActionError
from arena.game import Game
from arena.hosting.faults import NOT_THE_AGENTS
from arena.hosting.players import Players
from arena.records.action_log import ActionLog, Actions
from arena.records.frames import FrameSampler


def run_game(game: Game, players: Players, action_log: ActionLog, frames: FrameSampler) -> None:
    """Play `game` to its end."""
    next_frame = frames.take(game)
    while observations := game.observe():
        actions = decide(game, players, observations)
        action_log.add(actions)
        game.step(actions)
        if game.time >= next_frame:
            next_frame = frames.take(game)


def decide(game: Game, players: Players, observations: Mapping[int, Any]) -> Actions:
    """A legal action for each seat that is asked. A seat that has faulted plays the idle one."""
    if players.streams.by_seat:
        players.streams.collect_actions(observations)
    actions = {}
    for seat in observations:
        player = players.by_seat[seat]
        if player.fault is None:
            player.moves += 1
            try:
                action = player.decide(observations[seat])
            except NOT_THE_AGENTS:
                raise
            except BaseException as error:
                player.blame(error, "move")
            else:
                try:
                    actions[seat] = game.check(seat, action)
                    continue
                # An action so strange that it breaks the check is illegal too.
                except Exception as error:
                    player.blame(IllegalActionError(error), "move")
        actions[seat] = game.check(seat, game.idle(seat))
    return actions
