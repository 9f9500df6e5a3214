"""Boxes on a page, and ways to group the things that have one. Lengths are in points, from the top left corner."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import NamedTuple, Protocol, TypeVar

TILE = 24
CROWD = 200  # on a tile with more things than this, the earlier ones are connected through the later

Interval = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(0, self.width) * max(0, self.height)

    @property
    def x(self) -> float:
        """Of the centre."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        """Of the centre."""
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is inside."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def touches(self, other: "Box", margin: float = 0) -> bool:
        return (
            other.left - margin <= self.right
            and self.left - margin <= other.right
            and other.top - margin <= self.bottom
            and self.top - margin <= other.bottom
        )

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def clipped(self, to: "Box") -> "Box":
        return Box(
            max(self.left, to.left), max(self.top, to.top), min(self.right, to.right), min(self.bottom, to.bottom)
        )


class Placed(Protocol):
    @property
    def box(self) -> Box: ...


Thing = TypeVar("Thing", bound=Placed)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def around(things: Iterable[Placed]) -> Box:
    return union(thing.box for thing in things)


def bands(things: Iterable[Thing]) -> list[list[Thing]]:
    """The groups that white space across the whole width divides, from the top. Each is sorted from the left."""
    found: list[list[Thing]] = []
    bottom = float("-inf")
    for thing in sorted(things, key=lambda thing: thing.box.top):
        if thing.box.top >= bottom:
            found.append([])
        found[-1].append(thing)
        bottom = max(bottom, thing.box.bottom)
    return [sorted(band, key=lambda thing: thing.box.left) for band in found]


def covered(things: Iterable[Placed]) -> list[Interval]:
    """The stretches of the x axis that the things take up."""
    found: list[Interval] = []
    for left, right in sorted((thing.box.left, thing.box.right) for thing in things):
        if found and left <= found[-1][1]:
            found[-1] = found[-1][0], max(right, found[-1][1])
        else:
            found.append((left, right))
    return found


def gaps(things: Iterable[Placed]) -> list[Interval]:
    """The stretches of the x axis that are free between the things."""
    return [(one[1], other[0]) for one, other in pairwise(covered(things))]


def overlap(one: Interval, other: Interval) -> float:
    """Negative if they are apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


def clusters(things: Sequence[Thing], margin: float) -> list[list[Thing]]:
    """The groups of things that touch each other, directly or through others."""
    parents = list(range(len(things)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    tiles: defaultdict[tuple[int, int], list[int]] = defaultdict(list)  # only things on one tile are compared
    boxes = [thing.box for thing in things]
    size = max(TILE, union(boxes).width / 40) if len(boxes) > CROWD else float("inf")
    for index, box in enumerate(boxes):
        left, top, right, bottom = (int(edge / size) for edge in box.grown(margin, margin))
        for tile in product(range(left, right + 1), range(top, bottom + 1)):
            for other in tiles[tile][-CROWD:]:
                if parents[other] != parents[index] and box.touches(boxes[other], margin):
                    shared = root(other)
                    parents[root(index)] = parents[index] = parents[other] = shared
            tiles[tile].append(index)
    groups = defaultdict(list)
    for index, thing in enumerate(things):
        groups[root(index)].append(thing)
    return list(groups.values())
