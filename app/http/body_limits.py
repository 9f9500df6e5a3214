"""Limits on the size and speed of a request body, and on how slowly a client may read a response."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from fastapi import HTTPException
from starlette.types import Message, Receive, Send

from nmt.results import MAX_TERMS

MIN_BYTES_PER_SECOND = 10_000
CHUNK_BYTES = 2**20
EXTRA_VALUES = 100  # allowed in a JSON body, in addition to its sentences, memory, corrections and glossary


@dataclass
class JsonLimits:
    """Counts a JSON body's values as it arrives, and refuses too many before they are parsed.

    Parsing millions of tiny values would take gigabytes of memory and stall every other request.
    """

    max_sentences: int
    in_pairs: bool = False  # each sentence is an object of two fields
    _counts: Counter[str] = field(default_factory=Counter)  # of brackets, colons and commas outside strings
    _in_string: bool = False
    _backslash: bool = False  # whether the last chunk ended in the middle of an escape

    def add(self, chunk: bytes) -> None:
        unescaped = (b"\\" * self._backslash + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        pieces = unescaped.split(b'"')
        outside = b"".join(pieces[self._in_string :: 2])
        self._in_string ^= len(pieces) % 2 == 0
        self._backslash = unescaped.endswith(b"\\")
        self._counts.update({mark: outside.count(mark.encode()) for mark in "[{:,"})
        objects = self._counts["{"]
        if self.in_pairs:
            if objects > self.max_sentences + EXTRA_VALUES:
                raise HTTPException(413, f"The JSON has too many objects. The limit is {self.max_sentences:,} pairs.")
            self._check(self._counts - Counter({"{": objects, ":": 2 * objects, ",": objects}))
        else:
            self._check(self._counts)

    def _check(self, counts: Counter[str]) -> None:
        if counts["["] + counts["{"] > EXTRA_VALUES:
            raise HTTPException(422, f"The JSON is nested too deeply, or has over {EXTRA_VALUES} lists and objects.")
        if counts[":"] > self.max_sentences + MAX_TERMS + EXTRA_VALUES:
            limits = f"The limit for a glossary is {MAX_TERMS:,} terms, and for a memory {self.max_sentences:,} entries"
            raise HTTPException(422, f"The JSON has too many fields. {limits}, of which each correction takes one.")
        if counts[","] - counts[":"] > self.max_sentences + EXTRA_VALUES:
            raise HTTPException(413, f"The JSON has too many values. The limit is {self.max_sentences:,} sentences.")


def check_size(size: int, limit: int) -> None:
    if size >= limit:
        raise HTTPException(413, f"The body reaches the limit of {limit:,} bytes. Split the document up.")


def limited_receive(
    receive: Receive, admit: Callable[[int], None], timeout: float, json_limits: JsonLimits | None
) -> Receive:
    """Wrap `receive` to refuse a body whose size `admit` refuses, or that stalls or lags for `timeout` seconds."""
    started, size, complete = time.monotonic(), 0, False

    async def receiving() -> Message:
        nonlocal size, complete
        if complete:  # further calls only wait for a disconnect, which has no time limit
            return await receive()
        seconds_ahead = size / MIN_BYTES_PER_SECOND - (time.monotonic() - started)
        try:
            async with asyncio.timeout(timeout + min(0, seconds_ahead)):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"The body came too slowly, or stalled for {timeout:g} seconds.") from None
        chunk, complete = message.get("body", b""), not message.get("more_body")
        admit(size := size + len(chunk))
        if json_limits:
            json_limits.add(chunk)
        return message

    return receiving


def send_with_timeout(send: Send, timeout: float) -> Send:
    """Wrap `send` to raise `TimeoutError` if the client stops reading.

    A large body is sent in chunks. uvicorn would otherwise buffer it whole, and the stall would go unnoticed.
    """

    async def sending(message: Message) -> None:
        body, start = message.get("body", b""), 0
        while len(body) - start > CHUNK_BYTES:
            part = {**message, "body": body[start : (start := start + CHUNK_BYTES)], "more_body": True}
            await asyncio.wait_for(send(part), timeout)
        await asyncio.wait_for(send({**message, "body": body[start:]} if start else message), timeout)

    return sending
