"""The match loop: it asks the players, checks their actions and steps the game."""

from collections.abc import Mapping
from typing import Any

from arena.errors import IllegalActionError
from arena.game import Game
from arena.hosting.players import Switchboard
from arena.records.action_log import Actions, Tape
from arena.records.frames import Film


def officiate(game: Game, board: Switchboard, tape: Tape, film: Film) -> None:
    """Play `game` to its end."""
    next_frame = film.take(game)
    while observations := game.observe():
        actions = decide(game, board, observations)
        tape.add(actions)
        game.step(actions)
        if game.time >= next_frame:
            next_frame = film.take(game)


def decide(game: Game, board: Switchboard, observations: Mapping[int, Any]) -> Actions:
    """A legal action for each seat that is asked. A seat that has faulted plays the idle one."""
    if board.links:
        board.ask(observations)
    actions = {}
    for seat in observations:
        player = board.players[seat]
        if player.fault is None:
            player.moves += 1
            try:
                action = player.decide(observations[seat])
            except BaseException as error:
                player.blame(error, f"move {player.moves}")
            else:
                try:
                    actions[seat] = game.check(seat, action)
                    continue
                # An action so strange that it breaks the check is illegal too.
                except Exception as error:
                    player.blame(IllegalActionError(error), f"move {player.moves}")
        actions[seat] = game.check(seat, game.idle(seat))
    return actions
