"""Games that the caller steps itself, with agents in the other seats. Trainers build on this."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.agent import Seat
from arena.catalogue.unpackaged import GivenArena, find_arena
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.entrants.syntax import Given
from arena.errors import StoppedError
from arena.game import Game
from arena.hosting.admission import admit
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.inputs.rules import resolve_rules, typed_public_rules
from arena.match.play import new_game, outcome, start_players
from arena.match.practice import practise_for
from arena.match.referee import decide
from arena.plans.conditions import Host, conditions
from arena.plans.plan import MatchPlan, SeatPlan
from arena.plans.trial import Trial
from arena.records.view import Frame
from arena_protocols.codec import Decoder, encode

_decode: Decoder[Any] = Decoder(Any)
_CALLER = Entrant(-1, "caller", Source("remote", ""))


class SteppedMatches:
    """One game after another against `opponents`. Learners among them practise once.

    Without a preset, the arena's `steady` rules lie under those that are given. With None
    for `opponents`, the arena's field gives as many as a game needs.
    """

    def __init__(
        self,
        arena: GivenArena,
        opponents: Sequence[Given] | None = (),
        *,
        rules: Mapping[str, Any] | None = None,
        preset: str | None = None,
        host: Host = "auto",
    ) -> None:
        self.arena = find_arena(arena)
        given = rules or {}
        values = {**({} if preset else self.arena.steady_rules(given)), **given}
        self._terms = conditions(self.arena, resolve_rules(self.arena, values, preset), host)
        self.seat_range = self._terms.seat_range()
        if opponents is None:
            opponents = (self.arena.sparring or self.arena.field)[: self.seat_range[0] - 1]
        self._hosts, self._players = Hosts(), Players()
        try:
            self.opponents, self._blobs = admit(self._terms, opponents, self._hosts)
        except BaseException:
            self.close()
            raise
        self._practice_seed = Trial(self._terms, "sparring", 0).practice_seed

    def start(self, seed: int, seating: Sequence[int | None]) -> Game:
        """A new game. Each seat holds an opponent, by its index, or None for the caller."""
        self._terms.check_seats(len(seating))
        trial = Trial(self._terms, str(seed), 0)
        drawn = trial.plan([_CALLER if who is None else self.opponents[who] for who in seating])
        seats = [
            SeatPlan(
                seat.entrant,
                seat.seed,
                None if who is None or seat.practice_seed is None else self._practice_seed,
            )
            for seat, who in zip(drawn.seats, seating, strict=True)
        ]
        plan, fetch = MatchPlan(self._terms, trial.seed, seats), self._blobs.__getitem__
        practise_for(plan, self._hosts, self._blobs)
        self._players.close()
        self._players, self._game = Players(), new_game(plan)[1]
        self._seats = seats
        self.labels = [seat.entrant.label for seat in seats]
        hosted = [seat for seat, who in enumerate(seating) if who is not None]
        start_players(plan, self._game, self._players, self._hosts, fetch, only=hosted)
        self._require_sound()
        return self._game

    def seat(self, index: int) -> Seat:
        """What an agent in one of the caller's seats would be told about this game."""
        rules, setup = typed_public_rules(self.arena, self._terms.rules), self._game.setup(index)
        seed, choices = self._seats[index].seed, getattr(self._game, "choices", None)
        return Seat(index, len(self._seats), rules, setup, seed, arena=self.arena, choices=choices)

    def frame(self) -> Frame:
        """Give this moment of the game, as a replay would hold it."""
        game = self._game
        return Frame(game.time, list(game.scores()), _decode(encode(game.snapshot())))

    def backdrop(self) -> object:
        return _decode(encode(self._game.backdrop()))

    def decide(self, observations: Mapping[int, Any]) -> dict[int, Any]:
        """The checked actions of the opponents that are asked."""
        asked = {seat: each for seat, each in observations.items() if seat in self._players.by_seat}
        actions = decide(self._game, self._players, asked)
        self._require_sound()
        return actions

    def finish(self) -> None:
        """Tell the opponents how the game ended."""
        players = self._players
        players.send_all({seat: outcome(self._game, seat) for seat in players.by_seat}, "finish")
        players.close()

    def close(self) -> None:
        self._players.close()
        self._hosts.close()

    def _require_sound(self) -> None:
        """Training on against an idle seat would waste hours without a sign."""
        for seat, player in self._players.by_seat.items():
            if player.fault:
                why = f"{player.fault.kind}, {player.fault.reason}\n{player.log.text()}"
                raise StoppedError(f"the opponent {self.labels[seat]} faulted: {why}".strip())
