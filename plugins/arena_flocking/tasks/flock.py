"""The task `flock`: steer one axis of a member, in flights that were recorded with boids.

A lane takes over one axis of a flight's first member. Its other axis, the leader and the other
members fly as recorded, and the lane pays for meeting any of them.
"""

from functools import partial

import numpy as np

from arena import Seat, derive, stream
from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, Task, uniform
from arena_flocking.agents.baselines import Boids
from arena_flocking.dynamics import advance, axis_cost, in_view
from arena_flocking.game import FlockingGame
from arena_flocking.rules import LEADER, PublicRules
from arena_flocking.tasks.alone import practice_rules
from arena_flocking.tasks.features import FEATURES, TRACK, describe, follow, forget

RECORDED_STEPS = 20_000
BODIES = 5
"""The most that a member meets in a flight: the leader, and four others."""
BUDGET = 40_000_000

# The constants are these settings, and then each flight's moments.
SIZE, TOP_SPEED, VIEW, DISTANCE_COST, SPEED_COST, COLLISION_COST, STEPS, FLIGHTS, MOMENTS = range(9)
# A moment is the noise, the count of bodies, the first member's cell and velocity, and then each
# body's cell and reading.
NOISE, PRESENT, CELL, VELOCITY, OTHERS = 0, 1, 2, 4, 6
MOMENT = OTHERS + 4 * BODIES
# The state is the tracks, and then these rows. NOW and LAST are places in the constants.
POSITION, SPEED, AXIS, NOW, LAST, STATE_SIZE = range(BODIES * TRACK, BODIES * TRACK + 6)


def flock_task(rules: PublicRules, seed: int) -> Task:
    """The task under these rules. Its leaders are random, whatever the match's will do."""
    return Task(
        reset=_reset,
        step=_step,
        state_size=STATE_SIZE,
        constants=partial(_record, rules, seed),
        seed=seed,
        features=[(-1.0, 1.0)] * FEATURES,
        actions=3,
        cap=practice_rules(rules).steps,
        largest_reward=0.0,
        discount=0.9,
        budget=BUDGET,
    )


def _record(public: PublicRules, seed: int) -> Floats:
    rules, rng = practice_rules(public), stream(seed, "flights")
    moments = np.zeros((min(RECORDED_STEPS // rules.steps, 500), rules.steps + 1, MOMENT))
    for number, flight in enumerate(moments):
        seats = 1 + number % BODIES
        game = FlockingGame(rules, seats, derive(seed, "flight", number))
        # Their gains vary, since real rivals may crowd the leader or keep well clear of it.
        members = [Boids(*rng.uniform((0.15, 0, 0), (0.5, 0.7, 0.6))) for _ in range(seats)]
        for index, member in enumerate(members):
            member.seat = Seat(index, seats, public, None, rng)
            member.start()
        for moment in flight:
            cells = np.delete(game.bodies, 1, axis=0)
            bodies = np.hstack((cells, cells + np.delete(game.errors[0], 1, axis=0)))
            moment[:OTHERS] = game.scenario.noise, seats, *game.bodies[1], *game.velocities[0]
            moment[OTHERS : OTHERS + bodies.size] = bodies.ravel()
            if observations := game.observe():
                game.step({seat: members[seat].act(seen) for seat, seen in observations.items()})
    costs = rules.distance_cost, rules.speed_cost, rules.collision_cost
    settings = rules.size, rules.top_speed, rules.view, *costs, rules.steps, len(moments)
    return np.concatenate((settings, moments.ravel()))


@kernel("i8(f8[::1], f8[:,::1], f8[:,::1], i8)")
def _observe(constants: Floats, state: Floats, features: Floats, lane: int) -> int:
    """Write the lane's features at its present moment, and count the bodies in its cell."""
    now, axis, position = int(state[NOW, lane]), int(state[AXIS, lane]), int(state[POSITION, lane])
    across, drift = int(constants[now + CELL + 1 - axis]), int(constants[now + VELOCITY + 1 - axis])
    noise, bodies, collisions = constants[now + NOISE], int(constants[now + PRESENT]), 0
    for body in range(bodies):
        at = now + OTHERS + 4 * body
        offsets = int(constants[at + axis]) - position, int(constants[at + 1 - axis]) - across
        if offsets == (0, 0):
            collisions += 1
        visible = in_view(offsets[0], offsets[1], int(constants[VIEW]))
        follow(state, lane, body, visible, constants[at + 2], constants[at + 3], noise)
    motion = position, int(state[SPEED, lane]), across, drift
    size, top_speed = int(constants[SIZE]), int(constants[TOP_SPEED])
    describe(features, state, lane, bodies, axis, motion, size, top_speed, noise)
    return collisions


@kernel(RESET)
def _reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    steps = int(constants[STEPS])
    for lane in lanes:
        flight, axis = divmod(int(uniform(luck, lane) * 2 * constants[FLIGHTS]), 2)
        now = MOMENTS + flight * (steps + 1) * MOMENT
        state[AXIS, lane], state[NOW, lane], state[LAST, lane] = axis, now, now + steps * MOMENT
        state[POSITION, lane], state[SPEED, lane] = constants[now + CELL + axis], 0
        forget(state, lane, BODIES, int(constants[SIZE]) // 2)
        _observe(constants, state, features, lane)


@kernel(STEP)
def _step(
    constants: Floats,
    state: Floats,
    luck: Luck,
    features: Floats,
    actions: Ints,
    rewards: Floats,
    ended: Flags,
    count: int,
) -> None:
    for lane in range(count):
        position, velocity = advance(
            int(state[POSITION, lane]),
            int(state[SPEED, lane]),
            actions[lane] - 1,
            int(constants[SIZE]),
            int(constants[TOP_SPEED]),
        )
        state[POSITION, lane], state[SPEED, lane] = position, velocity
        # Past the cap, everyone else waits at the end of the flight.
        state[NOW, lane] = min(state[NOW, lane] + MOMENT, state[LAST, lane])
        leader = constants[int(state[NOW, lane] + state[AXIS, lane]) + OTHERS + 4 * LEADER]
        weights = constants[DISTANCE_COST], constants[SPEED_COST]
        cost = axis_cost(position - int(leader), velocity, weights[0], weights[1])
        collisions = _observe(constants, state, features, lane)
        rewards[lane], ended[lane] = -cost - constants[COLLISION_COST] * collisions, False
