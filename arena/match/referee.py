"""The match loop: it asks the players, checks their actions and steps the game."""

import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from arena.errors import IllegalActionError
from arena.game import Game
from arena.hosting.faults import NOT_THE_AGENTS
from arena.hosting.players import Players
from arena.records.action_log import ActionLog, Actions
from arena.records.frames import FrameSampler


def run_game(
    game: Game, players: Players, action_log: ActionLog, frames: FrameSampler
) -> Sequence[float] | None:
    """Play `game` to its end. If a fault ends it early, this gives the scores of the walkover."""
    next_frame = frames.take(game)
    if scores := _walkover(game, players):
        return scores
    may_end_early = type(game).walkover is not Game.walkover
    while observations := game.observe():
        actions = decide(game, players, observations)
        if may_end_early and (scores := _walkover(game, players)):
            return scores
        action_log.add(actions)
        game.step(actions)
        if game.time >= next_frame:
            next_frame = frames.take(game)
    return None


def _walkover(game: Game, players: Players) -> list[float] | None:
    scores = game.walkover(faulted) if (faulted := players.faulted()) else None
    return None if scores is None else list(map(float, scores))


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
                except IllegalActionError as error:
                    player.blame(error, "move")
                except Exception as error:
                    # An action so strange that it breaks the check is illegal too. It may be the
                    # arena that is at fault, so the log keeps the traceback.
                    player.log.write(traceback.format_exc().encode(errors="replace"))
                    reason = f"the arena's check failed on it: {type(error).__name__}: {error}"
                    player.blame(IllegalActionError(reason), "move")
        actions[seat] = game.check(seat, game.idle(seat))
    return actions
