"""The downloads that this process is making, so that a client that waits for one can be told how far it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, Field


class Download(BaseModel):
    model: str
    done: int = Field(0, description="Bytes so far.")
    total: int | None = Field(None, description="Bytes in all, if that is known.")


_under_way: dict[int, Download] = {}


def downloads() -> list[Download]:
    return list(_under_way.values())


@contextmanager
def downloading(model: str, total: int | None = None) -> Iterator[Download]:
    """The caller keeps `done` up to date."""
    download = Download(model=model, total=total)
    _under_way[id(download)] = download
    try:
        yield download
    finally:
        del _under_way[id(download)]
