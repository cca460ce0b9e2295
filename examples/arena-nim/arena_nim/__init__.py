"""Nim: two seats take counters from heaps in turn, and whoever takes the last one wins."""

import logging
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import AgentEntry, Arena, FormatEntry, MatchRecord, StudyEntry, View, hookimpl
from arena.scene import Grid, Mark, Scene
from arena_nim.game import NimGame, NimRules, Observation

__all__ = ["Observation"]


class Nim(Arena[NimRules]):
    name = "nim"
    summary = "Take the last counter"
    rules = NimRules
    observation = Observation
    action = Annotated[int, Meta(description="heap * size + the counters to leave in that heap")]
    setup = NimRules
    seats = (2, 2)
    field = ("perfect", "greedy")

    def game(self, rules: NimRules, seats: int, seed: int) -> NimGame:
        return NimGame(rules, seed)

    def action_mask(self, setup: NimRules, observation: Observation) -> NDArray[np.bool_]:
        return (np.arange(setup.size) < observation.heaps[:, None]).ravel()

    def draw(self, view: View) -> Scene:
        start, now = view.frames[0].snapshot, view.frames[-1].snapshot
        marks = [Mark(x, y, "o") for y, heap in enumerate(now) for x in range(heap)]
        return [Grid("Heaps", max(start), len(start), marks)]


@hookimpl
def arena_arenas() -> list[Nim]:
    return [Nim()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("nim", "perfect", "arena_nim.agents:Perfect", "Leaves a nim-sum of zero"),
        AgentEntry("nim", "greedy", "arena_nim.agents:Greedy", "Takes the largest heap"),
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    return [StudyEntry("nim-bouton", "arena_nim.study:Bouton", "The nim-sum decides who wins")]


@hookimpl
def arena_formats() -> list[FormatEntry]:
    return [FormatEntry("swiss", "arena_nim.swiss:Swiss", "Entrants with like totals meet")]


@hookimpl
def arena_match_recorded(record: MatchRecord) -> None:
    """Every plugin hears of every match, in any arena."""
    scores = {seat.label: seat.score for seat in record.seats}
    logging.getLogger(__name__).info("match %s: %s", record.id, scores)
