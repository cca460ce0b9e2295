"""What is particular to results files of format 1: their migration, and their digests."""

import hashlib
import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import json, structs

from arena.catalogue.registry import registry
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source, resolve_source
from arena.entrants.submission import MAIN, unpack
from arena.errors import InputError, MismatchError
from arena.match.play import match_digest
from arena.plans.plan import MatchPlan, decode_plan
from arena.records.results import MatchRecord
from arena_protocols.codec import encode
from arena_tournaments.store.format_1_ladder import ladder_state

_NAMES = {
    "arena_appraisal.agents.ams:Ams": "ams",
    "arena_appraisal.agents.ams_plus:AmsPlus": "ams-plus",
    "arena_appraisal.agents.attackers:Betrayer": "betrayer",
    "arena_appraisal.agents.attackers:Colluder": "colluder",
    "arena_appraisal.agents.attackers:OnOff": "on-off",
    "arena_appraisal.agents.attackers:Slanderer": "slanderer",
    "arena_appraisal.agents.baselines:Cheat": "cheat",
    "arena_appraisal.agents.baselines:Honest": "honest",
    "arena_appraisal.agents.baselines:Simple": "simple",
    "arena_appraisal.agents.curator:Curator": "curator",
    "arena_appraisal.agents.iam:Iam": "iam",
    "arena_appraisal.agents.kalman:Kalman": "kalman",
    "arena_appraisal.agents.reciprocity:Reciprocity": "reciprocity",
    "arena_appraisal.agents.reputation:Beta": "beta",
    "arena_appraisal.agents.reputation:EigenTrust": "eigentrust",
    "arena_appraisal.agents.reputation:Travos": "travos",
    "arena_appraisal.agents.uno:Uno": "uno",
    "arena_control.agents:Random": "random",
    "arena_dilemma.agents:Cooperator": "cooperator",
    "arena_dilemma.agents:Defector": "defector",
    "arena_dilemma.agents:Random": "random",
    "arena_dilemma.agents:TitForTat": "tit-for-tat",
    "arena_flocking.baselines:Boids": "boids",
    "arena_flocking.baselines:Still": "still",
    "arena_flocking.pomdp:Pomdp": "pomdp",
    "arena_flocking.tracker:Tracker": "tracker",
    "arena_gridworld.agents:Kalman": "kalman",
    "arena_gridworld.agents:QLearning": "q-learning",
    "arena_gridworld.agents:Random": "random",
    "arena_gridworld.plus:KalmanPlus": "kalman-plus",
    "arena_learners.cmac:Cmac": "cmac",
    "arena_learners.neat:Neat": "neat",
    "arena_learners.rl_sane:RlSane": "rl-sane",
    "arena_pettingzoo.agents:First": "first",
    "arena_pettingzoo.agents:Random": "random",
    "arena_uav.ace:Ace": "ace",
    "arena_uav.agents:Optimal": "optimal",
    "arena_uav.agents:Random": "random",
    "arena_uav.cbba:OpenLoop": "cbba",
    "arena_uav.cbba:Replanning": "cbba-replan",
    "arena_uav.learners:ActorCritic": "actor-critic",
    "arena_uav.learners:Icca": "icca",
}
"""The registered name of each built-in agent, by the reference that format 1 stored for it."""


def upgrade_rows(db: sqlite3.Connection) -> None:
    """Rewrite the rows of a file whose tables have the columns of format 2 already."""
    meta = {key: json.decode(value) for key, value in db.execute("SELECT key, value FROM meta")}
    settings = meta["settings"]

    @cache
    def upgraded(source: Source) -> Source:
        return _by_name(source, settings["conditions"]["arena"], db)

    entrants = {}
    for number, text in db.execute("SELECT number, entrant FROM entrants").fetchall():
        entrant = json.decode(text, type=Entrant)
        entrants[number] = structs.replace(entrant, source=upgraded(entrant.source))
        row = json.encode(entrants[number]).decode(), number
        db.execute("UPDATE entrants SET entrant = ? WHERE number = ?", row)
    _upgrade_settings(settings, entrants, bool(meta.get("finished")))
    db.execute("UPDATE meta SET value = ? WHERE key = 'settings'", [json.encode(settings).decode()])
    _upgrade_matches(db, entrants)
    if settings.get("kind") == "server":
        ladder = json.encode(ladder_state(db, entrants, settings["seeds"])).decode()
        db.execute("INSERT INTO meta VALUES ('ladder', ?)", (ladder,))
    # The reason of a fault began with its stage, as in "move 7: ..." or "loading: ...".
    db.execute(
        """UPDATE seats SET stage = (
               SELECT iif(reason LIKE 'move%', 'move', substr(reason, 1, instr(reason, ':') - 1))
               FROM logs WHERE logs.match = seats.match AND logs.seat = seats.seat
           ) WHERE fault NOT NULL"""
    )


def checked_record(record: MatchRecord, name: str | None) -> MatchRecord:
    """Check the digest of a match stored in format 1. Gives the record as it would be today."""
    plan = decode_plan(record.plan)
    seats = [
        (seat.label, seat.score + 0.0, seat.fault and seat.fault.kind) for seat in record.seats
    ]
    then = encode((plan.round, plan.position, plan.seed, record.actions_hash, seats))
    if hashlib.sha256(then).digest() != record.digest:
        raise MismatchError("its digest does not fit its results")
    digest = match_digest(plan, record.actions_hash, record.seats)
    return structs.replace(record, id=name or plan.id, digest=digest)


def _by_name(source: Source, arena: str, db: sqlite3.Connection) -> Source:
    """A source that gives a registered agent's name in place of its module."""
    if arena not in registry().arenas.items:
        return source
    definition = registry().arenas[arena]
    agents = registry().agents(definition).items
    current = {entry.reference: name for name, entry in agents.items()}
    reference = source.reference
    if source.kind == "submission":
        reference = _imported_by(source, db)
        if reference in current:  # its module has not moved, so the upload plays as it is
            return source
    elif source.kind != "installed":
        return source
    name = (current | _NAMES).get(reference)
    if name not in agents:
        return source
    _, named = resolve_source(definition, str(name), Path(), {})
    return structs.replace(named, content=source.content) if source.is_installed else named


def _imported_by(source: Source, db: sqlite3.Connection) -> str:
    """The agent that an upload stands for, if it is the one line that `arena submit NAME` sent."""
    query = "SELECT data FROM blobs WHERE key = ? AND length(data) < 200"
    for (packed,) in db.execute(query, (source.content,)).fetchall():
        try:
            files = unpack(packed)
        except InputError:
            return ""
        for reference in _NAMES:
            if files == {MAIN: "from {} import {}\n".format(*reference.split(":")).encode()}:
                return reference
    return ""


def _upgrade_settings(
    settings: dict[str, Any], entrants: dict[int, Entrant], finished: bool
) -> None:
    options = {}
    if (margin := settings.pop("margin")) is not None:
        options["margin"] = margin
    if min_seeds := settings.pop("min_seeds"):
        options["min_seeds"] = min_seeds
    if evolution := settings.pop("evolution"):
        labels = {str(number): each.label for number, each in entrants.items()}
        for point in settings["points"]:
            labels |= point["labels"]
        shares = {labels[number]: weight for number, weight in evolution["shares"].items()}
        options |= evolution | {"shares": shares}
    settings["format_options"] = options
    if settings["seed"] is None:
        settings["kind"] = "server"
    else:
        settings["format_1"], settings["nonfinishers"] = True, [] if finished else None


def _upgrade_matches(db: sqlite3.Connection, entrants: dict[int, Entrant]) -> None:
    """Give each match its name. It keeps its id, which users may have noted."""
    practices = {}
    for number, data in db.execute("SELECT match, plan FROM replays").fetchall():
        old = decode_plan(data)
        seats = [
            structs.replace(seat, entrant=entrants.get(seat.entrant.number, seat.entrant))
            for seat in old.seats
        ]
        new: MatchPlan = structs.replace(old, seats=seats)
        for before, after in zip(old.practices().values(), new.practices().values(), strict=True):
            practices[before.id] = after.id
        db.execute("UPDATE replays SET plan = ? WHERE match = ?", (encode(new), number))
        db.execute("UPDATE OR IGNORE matches SET name = ? WHERE number = ?", (new.id, number))
    db.execute("UPDATE matches SET moves = number")  # stored standings keep their intervals
    renamed = [(after, before) for before, after in practices.items()]
    db.executemany("UPDATE practices SET id = ? WHERE id = ?", renamed)
    db.executemany("UPDATE blobs SET key = ? WHERE key = ?", renamed)
