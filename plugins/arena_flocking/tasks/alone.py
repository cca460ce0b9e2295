"""The task `alone`: follow a random leader, alone, along one axis.

Apart from collisions the cost is a sum over the axes, so in a match one policy serves both.
"""

import numpy as np
from msgspec import structs

from arena import stream
from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, Task, normal, uniform
from arena_flocking.dynamics import advance, axis_cost, in_view
from arena_flocking.rules import LEADER, FlockingRules, Observation, PublicRules
from arena_flocking.scenario import leader_path, noise_level

LEADERS = 256
"""Random leaders to practise with. Each gives a course along either axis."""
LONGEST = 200
"""The most steps in an episode."""
FAR = 5.0
"""The offset, in cells, that the first feature calls 1."""

# The constants are these settings, then the courses: each a noise level and a cell per time.
SIZE, TOP_SPEED, VIEW, DISTANCE_COST, SPEED_COST, STEPS, COURSES = range(7)
# The rows of the state. NOISE and NOW are places in the constants.
POSITION, VELOCITY, ESTIMATE, NOISE, NOW = range(5)


def practice_rules(rules: PublicRules) -> FlockingRules:
    """The rules of a flight in practice. Its leader is random, whatever the match's will do."""
    public = {name: getattr(rules, name) for name in PublicRules.__struct_fields__}
    return structs.replace(FlockingRules(**public), steps=min(rules.steps, LONGEST))


def alone_task(rules: PublicRules, seed: int) -> Task:
    """The task under these rules."""
    chance = practice_rules(rules)
    rng = stream(seed, "leaders")
    courses = [
        (noise_level(rules, rng), *course)
        for _ in range(LEADERS)
        for course in leader_path(chance, rng).T.tolist()
    ]
    settings = (rules.size, rules.top_speed, rules.view, rules.distance_cost, rules.speed_cost)
    constants = np.concatenate(((*settings, chance.steps), np.ravel(courses)))
    estimates = [float(rules.centre)] * 2

    def to_features(observation: Observation) -> list[tuple[float, float, float]]:
        for axis in range(2):
            if observation.step == 0:
                estimates[axis] = rules.centre
            if observation.visible[LEADER]:
                reading = observation.readings[LEADER, axis]
                estimates[axis] = _smooth(estimates[axis], reading, observation.noise)
        axes = zip(estimates, observation.position, observation.velocity, strict=True)
        return [_features(*axis, rules.size, rules.top_speed) for axis in axes]

    return Task(
        reset=_reset,
        step=_step,
        state_size=5,
        constants=constants,
        seed=seed,
        features=[(-1.0, 1.0)] * 3,
        actions=3,
        cap=chance.steps,
        largest_reward=0.0,
        discount=0.9,
        to_features=to_features,
        to_action=lambda indices: indices - 1,
    )


@kernel("f8(f8, f8, f8)")
def _smooth(estimate: float, reading: float, noise: float) -> float:
    """The leader's estimated place after a reading, which counts for less the noisier it is."""
    return estimate + (reading - estimate) / (1 + noise / 2)


@kernel("UniTuple(f8, 3)(f8, f8, f8, f8, f8)")
def _features(
    estimate: float, position: float, velocity: float, size: float, top_speed: float
) -> tuple[float, float, float]:
    offset = min(max((estimate - position) / FAR, -1.0), 1.0)
    return offset, velocity / top_speed, 2 * position / (size - 1) - 1


@kernel("void(f8[::1], f8[:,::1], u8[::1], f8[:,::1], i8)")
def _observe(constants: Floats, state: Floats, luck: Luck, features: Floats, lane: int) -> None:
    leader, noise = constants[int(state[NOW, lane])], constants[int(state[NOISE, lane])]
    position = state[POSITION, lane]
    reading = leader + noise * normal(luck, lane)
    if in_view(int(leader - position), 0, int(constants[VIEW])):
        state[ESTIMATE, lane] = _smooth(state[ESTIMATE, lane], reading, noise)
    features[0, lane], features[1, lane], features[2, lane] = _features(
        state[ESTIMATE, lane],
        position,
        state[VELOCITY, lane],
        constants[SIZE],
        constants[TOP_SPEED],
    )


@kernel(RESET)
def _reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for lane in lanes:
        course = COURSES + int(uniform(luck, lane) * 2 * LEADERS) * (constants[STEPS] + 2)
        state[NOISE, lane], state[NOW, lane] = course, course + 1
        state[POSITION, lane] = int(uniform(luck, lane) * constants[SIZE])
        state[VELOCITY, lane] = 0
        state[ESTIMATE, lane] = constants[SIZE] // 2
        _observe(constants, state, luck, features, lane)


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
            int(state[VELOCITY, lane]),
            actions[lane] - 1,
            int(constants[SIZE]),
            int(constants[TOP_SPEED]),
        )
        state[POSITION, lane], state[VELOCITY, lane] = position, velocity
        # Past the cap, the leader waits at the end of its course.
        state[NOW, lane] = min(state[NOW, lane], state[NOISE, lane] + constants[STEPS]) + 1
        offset = position - int(constants[int(state[NOW, lane])])
        rewards[lane] = -axis_cost(
            offset, velocity, constants[DISTANCE_COST], constants[SPEED_COST]
        )
        ended[lane] = False
        _observe(constants, state, luck, features, lane)
