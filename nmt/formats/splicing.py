"""Writing translations into a file's source, so that all else in it stays as it is."""

from collections.abc import Iterable

Change = tuple[int, int, str]  # a range of the source, and what takes its place


def spliced(source: str | bytes, changes: Iterable[Change], start: int = 0, end: int | None = None) -> str:
    """The source from `start` to `end`, with changes that do not overlap. Bytes are UTF-8, and offsets count them."""
    pieces: list[str | bytes] = []
    for first, last, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [source[start:first], new]
        start = last
    return "".join(piece if isinstance(piece, str) else piece.decode() for piece in [*pieces, source[start:end]])
