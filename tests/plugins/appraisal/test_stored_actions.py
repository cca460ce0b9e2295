from arena.catalogue.registry import registry
from arena.hosting.admission import admit
from arena.hosting.hosts import Hosts
from arena.inputs.rules import resolve_rules
from arena.match.play import play
from arena.match.replay import verify
from arena.plans.conditions import conditions
from arena.plans.trial import Trial
from arena.records.action_log import read_actions
from arena_appraisal import Appraiser
from arena_appraisal.game.phases import AppraisalGame


class Plain(Appraiser):
    pass


class Inflating(Appraiser):
    def deliver(self, orders):
        return orders.values + 1


def test_opinions_sent_as_they_are_take_no_room_and_change_no_hash(monkeypatch):
    arena = registry().arenas["appraisal"]
    terms = conditions(arena, resolve_rules(arena, {"steps": 30}), "inline")
    with Hosts() as hosts:
        seating, blobs = admit(terms, [Plain, Plain, Inflating], hosts)
        plan = Trial(terms, "1", 0).plan(seating)
        abridged = play(plan, hosts, blobs.__getitem__)
        with monkeypatch.context() as patch:
            patch.delattr(AppraisalGame, "abridge")
            whole = play(plan, hosts, blobs.__getitem__)
        for record in (abridged, whole):
            verify(record, hosts, blobs.__getitem__)
    *_, last = read_actions(abridged.actions)
    assert last[0]["values"] == last[1]["values"] == "opinions"
    assert len(last[2]["values"]) > 0
    assert abridged.digest == whole.digest
    assert len(abridged.actions) < 0.7 * len(whole.actions)
