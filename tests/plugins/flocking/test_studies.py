from arena import Played, SeatResult
from arena_flocking.studies import FlockSize, Horizon


def matches(costs, collisions=0):
    """Ten seeds for each label. Their luck is the same for all labels."""
    metrics = {"collisions": collisions, "bound": 1}
    return [
        Played(seed, [SeatResult(0, label, -cost - 10 * (seed - 4.5), metrics)], None)
        for seed in range(10)
        for label, cost in costs.items()
    ]


def table_one(still, circle, noisy, collisions=0):
    others = {"as-written": 800, "still": 800, "tracker": 500}
    return {
        preset: matches({"horizon-1": one, "horizon-2": two} | others, collisions)
        for preset, (one, two) in {"still": still, "circle": circle, "noisy-circle": noisy}.items()
    }


def held(findings):
    return [claim.held for claim in findings.claims]


def test_the_papers_own_costs_uphold_all_but_its_collisions():
    findings = Horizon().assess(table_one((810, 536), (1540, 1407), (1730, 1809)))
    assert held(findings) == [False, True, True, False, True, True] + [True] * 5


def test_equal_costs_uphold_no_ordering():
    findings = Horizon().assess(table_one((3000, 3000), (3000, 3000), (3000, 3000)))
    assert not any(held(findings))


def test_flock_size_claims_follow_the_data():
    flocks = {
        f"flock-of-{size}": matches({"horizon-1": 2000, "horizon-2": 1700 + 100 * size})
        for size in (1, 3, 5, 7)
    }
    findings = FlockSize().assess(flocks)
    assert [claim.verdict for claim in findings.claims[:2]] == ["not held"] * 2
    steady = {name: matches({"horizon-1": 2000, "horizon-2": 2100}) for name in flocks}
    assert held(FlockSize().assess(steady))[:2] == [True, True]
    assert findings.scene[0].lines[1].y == [1800, 2000, 2200, 2400]
