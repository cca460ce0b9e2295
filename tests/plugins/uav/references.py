"""Scenarios with known values, which an independent implementation computed."""

import re

import numpy as np

from arena import Seat
from arena_uav import Scenario, Target

PAPER_EDGES = "1-2 2-3 2-4 3-4 3-5 4-5 4-6 5-7 6-7"
PAPER_TARGETS = "3:100:0.5[2,3] 4:100:0.5[2,3] 5:200:1[3,4] 6:100:0.7 7:300:0.6"


def scenario(nodes, horizon, fuel, edges, targets):
    """Targets are written node:reward:p[window]."""
    found = re.findall(r"(\d+):(\d+):([\d.]+)(?:\[(\d+),(\d+)\])?", targets)
    return Scenario(
        nodes=nodes,
        horizon=horizon,
        fuel=fuel,
        edges=[tuple(map(int, edge.split("-"))) for edge in edges.split()],
        targets=[
            Target(int(node), float(reward), float(p), (int(first), int(last)) if first else None)
            for node, reward, p, first, last in found
        ],
    )


def started(agent, setup, seed=0):
    agent.seat = Seat(0, 1, None, setup, np.random.default_rng(seed))
    agent.notes = {}
    agent.seat.publish = lambda name, value: agent.notes.setdefault(name, []).append(value)
    agent.start()
    return agent


SCENARIOS = {
    "paper": scenario(7, 8, [5, 8], PAPER_EDGES, PAPER_TARGETS),
    "paper-fuel-8-8": scenario(7, 8, [8, 8], PAPER_EDGES, PAPER_TARGETS),
    "ring": scenario(7, 8, [5, 8], "1-2 2-3 2-4 3-5 4-6 5-7 6-7", PAPER_TARGETS),
    "retry": scenario(2, 3, [3], "1-2", "2:100:0.5"),
    "pair": scenario(2, 2, [2, 2], "1-2", "2:100:0.5"),
    "wait": scenario(3, 6, [4], "1-2 2-3", "3:100:1[4,4]"),
    "sacrifice": scenario(3, 4, [2], "1-2 2-3", "3:1000:1"),
    "pub-1": scenario(
        6, 6, [3, 5], "1-2 1-5 2-3 2-4 2-5 3-5 5-6", "2:100:0.4 3:300:0.6[3,4] 4:100:0.6 6:200:0.5"
    ),
    "pub-2": scenario(
        9,
        8,
        [5, 6],
        "1-2 1-5 2-3 2-4 3-4 3-6 4-7 4-8 5-7 6-8 8-9",
        "2:300:1[1,1] 3:100:0.8 5:100:0.6 8:100:0.6 9:150:0.3[6,8]",
    ),
    "pub-3": scenario(
        7,
        6,
        [4, 6, 6],
        "1-2 2-3 2-5 3-4 4-5 4-7 5-6 6-7",
        "4:300:0.7 5:300:0.4[4,6] 6:200:0.7[5,5] 7:200:0.4",
    ),
}

# The optimum, open-loop CBBA and replanning CBBA.
VALUES = {
    "paper": (574.75, 538, 574.75),
    "paper-fuel-8-8": (633.3, 536, 562.91),
    "ring": (562.5, 513, 525.25),
    "retry": (72.5, 48, 72.5),
    "pair": (71, 48, 48),
    "wait": (96, 96, 96),
    "sacrifice": (198, 0, 0),
    "pub-1": (336.1472, 252.4, 335.07264),
    "pub-2": (490.96384, 434, 489.9504),
    "pub-3": (492.2, 320, 320),
}
