"""Sharing a screen among the parts of a scene, with as many pages as that takes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from arena.scene import Graph, Grid, Matrix, Part, Shapes, Table
from arena_tournaments.views.bracket import is_bracket
from arena_tui.render.bracket import bracket_size
from arena_tui.render.diagrams import cell_size
from arena_tui.render.tables import matrix_size, table_size

_ANY = 1000

Size = tuple[int, int]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Need(NamedTuple):
    """This is the room that a part takes, with its frame."""

    least: Size
    most: Size
    """More than this would stay empty."""
    shape: float | None = None
    """This ratio of width to height suits it, if it stretches."""
    weight: int = 1


def need_of(part: Part, screen: Size) -> Need:
    if isinstance(part, Table | Matrix):
        width, height = table_size(part) if isinstance(part, Table) else matrix_size(part)
        # A part gets all its rows if the screen has them, even if that takes another page.
        least = min(max(width + 2, 24), 70), min(height + 2, screen[1])
        if height + 2 > screen[1]:
            return Need(screen, screen)
        if isinstance(part, Table):
            return Need(least, (width + 10, height + 2))
        return Need(least, (width + 2 + 3 * len(part.columns), height + 2))
    if isinstance(part, Grid):
        across, down = cell_size(part, screen[0] - 2, screen[1] - 2)
        most = max(across, 2) * part.width + 2, max(down, 1) * part.height + 3
        least = max(2 * part.width + 2, 24), min(part.height + 2, screen[1])
        return Need(least, most, most[0] / most[1])
    if isinstance(part, Graph) and is_bracket(part):
        width, height = bracket_size(part)
        least = min(width * 3 // 2 + 2, screen[0]), min(height + 2, screen[1])
        return Need(least, (_ANY, _ANY), 3.2)
    if isinstance(part, Graph):
        columns = Counter(node.x for node in part.nodes)
        width = min(78, max(36, 4 + 11 * len(columns) if part.marks else 8 * len(columns)))
        rows = max(columns.values(), default=0) * (3 if part.marks else 1)
        return Need((width, min(20, max(10, rows + 4))), (_ANY, _ANY), 3.2)
    return Need((44 if isinstance(part, Shapes) else 36, 10), (_ANY, _ANY), 3.6)


@lru_cache(maxsize=64)
def pages(needs: tuple[Need, ...], size: Size, main: int) -> list[dict[int, Box]]:
    """Give for each page the box of each part on it, by the part's place in the scene.

    The first `main` parts never share a page with later ones.
    """
    found, start = [], 0
    cells = size[0] * size[1]
    most = 6 if cells > 5_000 else 4 if cells > 2_500 else 3
    while start < len(needs):
        end = main if start < main else len(needs)
        for stop in range(min(end, len(needs), start + most), start, -1):
            chosen = list(needs[start:stop])
            if start == 0 and chosen[0].shape:
                width, height = chosen[0].least
                tall = max(height, min(size[1] * 2 // 3, chosen[0].most[1]))
                chosen[0] = chosen[0]._replace(least=(width, tall), weight=4)
            layouts = [[Box(0, 0, *size)]] if len(chosen) == 1 else _layouts(chosen, size)
            if best := max(layouts, key=lambda boxes: _worth(chosen, boxes), default=None):
                break
        found.append(dict(enumerate(best or [], start)))
        start += len(found[-1])
    return found


def _layouts(needs: list[Need], size: Size) -> Iterator[list[Box]]:
    """Give every way to put the parts, in order, into columns or rows in which all of them fit."""
    for count in range(3):
        for cuts in combinations(range(1, len(needs)), count):
            groups = [needs[a:b] for a, b in pairwise([0, *cuts, len(needs)])]
            for axis in (0, 1):
                if boxes := _bands(groups, size, axis):
                    yield boxes


def _bands(groups: list[list[Need]], size: Size, axis: int) -> list[Box] | None:
    """Put groups side by side along `axis`, with each one's parts in a line across it."""
    other, boxes = 1 - axis, []
    wishes = [
        (
            max(n.least[axis] for n in group),
            max(n.most[axis] for n in group),
            max(n.weight for n in group),
        )
        for group in groups
    ]
    if not (bands := _share(wishes, size[axis])):
        return None
    for group, (start, end) in zip(groups, bands, strict=True):
        if not (
            slots := _share([(n.least[other], n.most[other], n.weight) for n in group], size[other])
        ):
            return None
        for first, last in slots:
            column = Box(start, first, end - start, last - first)
            boxes.append(Box(first, start, last - first, end - start) if axis else column)
    return boxes


def _share(wishes: Sequence[tuple[int, int, int]], room: int) -> list[tuple[int, int]] | None:
    """Divide a length among wishes for at least, at most and a weight. Give starts and ends."""
    sizes = [least for least, _, _ in wishes]
    if sum(sizes) > room:
        return None
    while spare := room - sum(sizes):
        hungry = [n for n, size in enumerate(sizes) if size < wishes[n][1]] or range(len(sizes))
        sizes[min(hungry, key=lambda n: sizes[n] / math.sqrt(wishes[n][2]))] += 1 + spare // 16
    return list(pairwise(sum(sizes[:n]) for n in range(len(sizes) + 1)))


def _worth(needs: Sequence[Need], boxes: Sequence[Box]) -> float:
    """A layout's worth grows with the room that each part can really use."""
    worth = 0.0
    for need, box in zip(needs, boxes, strict=True):
        width, height = float(min(box.width, need.most[0])), float(min(box.height, need.most[1]))
        if need.shape:
            width, height = (
                min(width, 1.3 * height * need.shape),
                min(height, 1.3 * width / need.shape),
            )
        used = max(width * height, 1)
        worth += need.weight * math.log(used) + 3 * used / max(box.width * box.height, 1)
    return worth
