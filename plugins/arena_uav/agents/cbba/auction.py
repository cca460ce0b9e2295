"""The consensus-based bundle algorithm (CBBA) with time windows and fuel.

The rounds and the table are those of Han-Lim Choi, Luc Brunet and Jonathan How, "Consensus-Based
Decentralized Auctions for Robust Task Allocation". Each UAV has its own row of every array, and
learns about the others only from the messages of its neighbours in the network.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import boolean, float64, int64

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_uav.dynamics import CHART, FLAGS, INTS
from arena_uav.scenario_arrays import Chart

NOBODY = -1
LEAVE, UPDATE, RESET = 0, 1, 2
DECAY = 0.1
"""How quickly a bid falls with each step of delay."""
TIE = 1e-9
NETWORK = boolean[:, ::1]


class Auction(NamedTuple):
    """What each UAV believes and plans."""

    bids: Floats
    """y: by UAV and target, the highest bid that it knows of."""
    winners: Ints
    """z: by UAV and target, who made that bid."""
    stamps: Ints
    """s: by UAV and UAV, the round of its newest news of the other."""
    bundles: Ints
    """By UAV, its targets in the order of adding. Only the first `sizes` count."""
    sizes: Ints
    paths: Ints
    """By UAV and time, the node of the target that it attempts then, or 0."""


@kernel()
def _beats(bid: float, bidder: int, other_bid: float, other: int) -> bool:
    return bid > other_bid + TIE or (bid >= other_bid - TIE and bidder < other)


@kernel()
def _earliest_slot(
    chart: Chart, now: int, node: int, fuel: int, path: Ints, target: int, first: int
) -> int:
    """The earliest time from `first` at which `target` fits into `path`, or 0. No time moves."""
    site, home, distance = chart.site[target], chart.distance[chart.base], chart.distance
    takeoff, landing = chart.horizon, now
    for time in range(now + 1, chart.horizon + 1):
        if path[time]:
            takeoff, landing = min(takeoff, time - home[path[time]]), time + home[path[time]]
    before_time, before = now, node
    for after_time in range(now + 1, chart.horizon + 2):
        last = chart.horizon - home[site]
        if after_time <= chart.horizon:
            if not path[after_time]:
                continue
            last = after_time - max(1, distance[site, path[after_time]])
        slot = max(first, before_time + max(1, distance[before, site]))
        if node == chart.base:
            # A UAV that leaves later has more fuel for the rest of its path.
            slot = max(slot, landing - fuel + home[site])
        start = min(takeoff, slot - home[site]) if node == chart.base else now
        end = max(landing, slot + home[site])
        if slot <= min(last, chart.closes[target]) and end - start <= fuel:
            return int(slot)
        if after_time <= chart.horizon:
            before_time, before = after_time, path[after_time]
    return 0


@kernel()
def _build(
    chart: Chart, now: int, node: int, fuel: int, collected: Flags, auction: Auction, uav: int
) -> bool:
    """Phase 1: add the best target that this UAV can win, again and again. True if any was."""
    bids, winners, path = auction.bids[uav], auction.winners[uav], auction.paths[uav]
    size = auction.sizes[uav]
    while True:
        best, best_bid, best_slot = NOBODY, 0.0, 0
        for target in range(len(bids)):
            if collected[target] or chart.closes[target] <= now or winners[target] == uav:
                continue
            # Fuel is charged from the present node, so that no bid rises as the path grows.
            expected = chart.p[target] * chart.reward[target]
            cost = chart.distance[node, chart.site[target]]
            if expected - cost < max(best_bid, bids[target] - TIE):
                continue
            first = max(chart.opens[target], now + 1)
            slot = _earliest_slot(chart, now, node, fuel, path, target, first)
            if slot:
                bid = expected * math.exp(-DECAY * (slot - first)) - cost
                if bid > best_bid + TIE and _beats(bid, uav, bids[target], winners[target]):
                    best, best_bid, best_slot = target, bid, slot
        if best == NOBODY:
            return bool(auction.sizes[uav] > size)
        bids[best], winners[best], path[best_slot] = best_bid, uav, chart.site[best]
        auction.bundles[uav, auction.sizes[uav]] = best
        auction.sizes[uav] += 1


@kernel((int64, int64, int64, int64, float64, float64, INTS, INTS))
def resolve(
    i: int, k: int, z_i: int, z_k: int, y_i: float, y_k: float, s_i: Ints, s_k: Ints
) -> int:
    """Table 1: what receiver i does about one target on hearing from sender k."""
    better = _beats(y_k, z_k, y_i, z_i)
    news_of_theirs = z_k != NOBODY and s_k[z_k] > s_i[z_k]
    news_of_mine = z_i != NOBODY and s_k[z_i] > s_i[z_i]
    if z_k == k:
        if z_i == i:
            return UPDATE if better else LEAVE
        return UPDATE if z_i in (k, NOBODY) or news_of_mine or better else LEAVE
    if z_k == i:
        return RESET if z_i == k or (z_i != i and news_of_mine) else LEAVE
    if z_k == NOBODY:
        return UPDATE if z_i == k or (z_i != i and news_of_mine) else LEAVE
    if z_i == i:
        return UPDATE if news_of_theirs and better else LEAVE
    if z_i == k:
        return UPDATE if news_of_theirs else RESET
    if z_i in (z_k, NOBODY):
        return UPDATE if news_of_theirs else LEAVE
    if news_of_theirs and (news_of_mine or better):
        return UPDATE
    return RESET if news_of_mine and s_i[z_k] > s_k[z_k] else LEAVE


@kernel()
def _exchange(auction: Auction, network: Flags, round_: int) -> bool:
    """Phase 2: every UAV hears what its neighbours believed. True if any two disagreed."""
    bids, winners, stamps = auction.bids, auction.winners, auction.stamps
    sent_bids, sent_winners, sent_stamps = bids.copy(), winners.copy(), stamps.copy()
    disagreed = False
    for i in range(len(network)):
        for k in range(len(network)):
            if k == i or not network[i, k]:
                continue
            s_i, s_k = stamps[i], sent_stamps[k]
            for j in range(bids.shape[1]):
                z_i, z_k, y_i, y_k = winners[i, j], sent_winners[k, j], bids[i, j], sent_bids[k, j]
                if z_i == z_k and y_i == y_k:
                    continue
                disagreed = True
                verdict = resolve(i, k, z_i, z_k, y_i, y_k, s_i, s_k)
                if verdict == UPDATE:
                    bids[i, j], winners[i, j] = y_k, z_k
                elif verdict == RESET:
                    bids[i, j], winners[i, j] = 0.0, NOBODY
            # Only now, or the table would find none of the sender's news to be new.
            for m in range(len(network)):
                if m != i:
                    s_i[m] = max(s_i[m], s_k[m])
            s_i[k] = round_
    return disagreed


@kernel()
def _release(chart: Chart, auction: Auction, uav: int) -> None:
    """Drop the first target that was lost, and all that were added after it."""
    size = auction.sizes[uav]
    for place in range(size):
        target = auction.bundles[uav, place]
        if auction.winners[uav, target] != uav:
            auction.sizes[uav] = min(auction.sizes[uav], place)
        if place >= auction.sizes[uav]:
            for time in range(chart.horizon + 1):
                if auction.paths[uav, time] == chart.site[target]:
                    auction.paths[uav, time] = 0
            if auction.winners[uav, target] == uav:
                auction.bids[uav, target], auction.winners[uav, target] = 0.0, NOBODY


@kernel((CHART, int64, INTS, INTS, FLAGS, NETWORK))
def allocate(
    chart: Chart, now: int, nodes: Ints, fuel: Ints, collected: Flags, network: Flags
) -> Auction:
    """Run rounds from this state until all agree. `network` says who hears whom."""
    uavs, targets = len(nodes), len(collected)
    auction = Auction(
        np.zeros((uavs, targets)),
        np.full((uavs, targets), NOBODY),
        np.zeros((uavs, uavs), np.int64),
        np.zeros((uavs, targets), np.int64),
        np.zeros(uavs, np.int64),
        np.zeros((uavs, chart.horizon + 1), np.int64),
    )
    # The proven bound is the targets times the network's diameter. Paths are feasible throughout.
    for round_ in range(1, 2 * (targets + 1) * uavs + 1):
        changed = False
        for uav in range(uavs):
            changed |= _build(chart, now, nodes[uav], fuel[uav], collected, auction, uav)
        changed |= _exchange(auction, network, round_)
        if not changed:
            break
        for uav in range(uavs):
            _release(chart, auction, uav)
    return auction


@kernel((CHART, int64, INTS, int64[:, ::1]))
def follow(chart: Chart, now: int, nodes: Ints, paths: Ints) -> Ints:
    """The joint action that heads for each path's next target, or home, leaving the base late."""
    action = nodes.copy()
    for uav, node in enumerate(nodes):
        time = now + 1
        while time <= chart.horizon and not paths[uav, time]:
            time += 1
        goal = paths[uav, time] if time <= chart.horizon else chart.base
        if node != chart.base or time - now <= chart.distance[node, goal]:
            action[uav] = chart.towards[node, goal]
    return action


@kernel((CHART, int64, INTS, INTS, FLAGS, NETWORK))
def replan(
    chart: Chart, now: int, nodes: Ints, fuel: Ints, collected: Flags, network: Flags
) -> Ints:
    """The first joint action of a new auction."""
    return follow(chart, now, nodes, allocate(chart, now, nodes, fuel, collected, network).paths)


@kernel((CHART, NETWORK))
def opening_paths(chart: Chart, network: Flags) -> Ints:
    """The paths of the one auction that open-loop CBBA holds, before take-off."""
    nodes, collected = np.full(len(chart.fuel), chart.base), np.zeros(len(chart.site), np.bool_)
    return allocate(chart, 0, nodes, chart.fuel, collected, network).paths
