"""A few of one entrant's matches, as a results file that its author may have."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.match.practice import decode_practice_result
from arena.plans.plan import SeatPlan, decode_plan
from arena.records.frames import pack_view, unpack_view
from arena.records.results import Fault, MatchRecord, SeatResult
from arena_protocols.codec import encode
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store, create_results


def without_rivals(record: MatchRecord, entrant: int) -> MatchRecord:
    """Keep of the other entrants only their labels, moves, scores and kinds of fault."""
    plan, view = decode_plan(record.plan), unpack_view(record.view)
    is_own = [seat.entrant == entrant for seat in record.seats]
    planned = [
        seat if own else SeatPlan(_anonymous(seat.entrant), 0)
        for seat, own in zip(plan.seats, is_own, strict=True)
    ]
    seats = [seat if own else _bare(seat) for seat, own in zip(record.seats, is_own, strict=True)]
    notes = [noted if own else {} for noted, own in zip(view.notes, is_own, strict=True)]
    return structs.replace(
        record,
        seats=seats,
        plan=encode(structs.replace(plan, seats=planned)),
        view=pack_view(structs.replace(view, notes=notes)),
    )


def write_excerpt(reader: Reader, entrant: Entrant, matches: Sequence[int], path: Path) -> None:
    """Write a file for `arena debug` and `arena logs`. It lacks the master seed."""
    records = [without_rivals(reader.record(number), entrant.number) for number in matches]
    plans = [decode_plan(record.plan) for record in records]
    seated = {each.number: each for plan in plans for each in plan.entrants()}
    whole = reader.settings()
    settings = Settings(
        whole.conditions, whole.format, whole.seats, whole.seeds, None, kind="excerpt"
    )
    settings = structs.replace(
        settings, entrants=tuple((seated | {entrant.number: entrant}).values())
    )
    needed = {key for plan in plans for key in plan.needs()}
    practised = {each.id for plan in plans for each in plan.practices().values()}
    create_results(path, settings, {key: reader.blob(key) for key in needed - practised})
    with Store(path) as store:
        for key in sorted(practised):
            product = decode_practice_result(reader.blob(key)).product
            store.add(structs.replace(each, product=product) for each in reader.practices(key))
        store.add(structs.replace(each, position=place) for place, each in enumerate(records))
        store.put(finished=True)


def _anonymous(entrant: Entrant) -> Entrant:
    """To whoever holds the excerpt, a rival is an agent whose code is on another machine."""
    return Entrant(entrant.number, entrant.label, Source("remote", ""), house=entrant.house)


def _bare(seat: SeatResult) -> SeatResult:
    fault = Fault(seat.fault.kind, "", seat.fault.stage) if seat.fault else None
    return SeatResult(seat.entrant, seat.label, seat.score, {}, fault)
