"""Reads the cues of an SRT or WebVTT file, and defines how the two formats differ in tags and escapes."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from nmt.errors import InputError
from nmt.formats.encoding import BOM

# The invisible word joiner. SRT has no escapes, so this is inserted into text that would be read as markup.
JOINER = "\u2060"

TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[,.:](\d{1,3}))?"
TIMING = re.compile(rf"\s*{TIME}\s*-->\s*{TIME}(?:\s.*)?")
# A timing with any fault, such as a minus sign, another arrow, a missing end or the cue's number in front.
TIMING_LIKE = re.compile(
    r"\s*(?:\d+\s+)?-?\d+: ?-?\d[\d:,. -]{0,20}-->|\s*\d+:\d+:\d+[,.]\d+[^\d\n]{1,8}\d+:\d+:\d+[,.]\d"
)
INDEX = re.compile(r"\s*-?\d+\s*")
HEADER = re.compile(r"WEBVTT(?:\s.*)?$")
OTHER_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
RESERVED = frozenset('&<>"\xa0')
ENTITY = re.compile(r"&(?:#[0-9]{1,9}|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*);")


@dataclass(frozen=True)
class Dialect:
    name: str
    timing_example: str
    has_blocks: bool  # an empty line ends a cue's text, and notes, styles or a cue's name may follow
    tag: re.Pattern[str]
    escape: Callable[[str], str]
    unescape: Callable[[str], str]


SRT = Dialect(
    name="SRT",
    timing_example="00:00:01,000 --> 00:00:03,500",
    has_blocks=False,
    tag=re.compile(r"</?[a-zA-Z]\w*(?:[ .][^<>\r\n]*)?/?>|\{(?:\\|[a-zA-Z]:)[^{}\r\n]*\}"),
    escape=lambda text: re.sub(r"<(?=[a-zA-Z/!])|\{(?=\\)", rf"\g<0>{JOINER}", text),
    unescape=lambda source: ENTITY.sub(lambda entity: html.unescape(entity[0]), source),
)
VTT = Dialect(
    name="WebVTT",
    timing_example="00:01.000 --> 00:03.500",
    has_blocks=True,
    tag=re.compile(r"</?\w[^<>\r\n]*>|\{\\[^{}\r\n]*\}"),
    escape=lambda text: html.escape(text, quote=False).replace("{\\", f"{{{JOINER}\\"),
    unescape=lambda source: html.unescape(re.sub(r"&#\d{100,};?", "\ufffd", source)),  # `int` refuses such a number
)


@dataclass(frozen=True)
class Line:
    start: int  # the offset in the file
    source: str


@dataclass(frozen=True)
class Cue:
    start_s: float  # not a number if the timing cannot be read, so that no sentence continues into or out of the cue
    end_s: float
    newline: str
    lines: list[Line] = field(default_factory=list)


def with_entities_of(text: str, dialect: Dialect) -> Dialect:
    """Only some players read entities in SRT, so a character is written as one only if the file does that too."""
    entities = {ord(char): entity for entity in ENTITY.findall(text) if (char := html.unescape(entity)) in RESERVED}

    def escape(text: str) -> str:
        literal = ENTITY.sub(lambda entity: f"&{JOINER}{entity[0][1:]}", text)
        return dialect.escape(literal.translate(entities))

    return replace(dialect, escape=escape)


def read_cues(text: str, dialect: Dialect) -> list[Cue]:
    """The lines that belong to no cue are left out, and so come back as they are."""
    lines = list(re.finditer(r"([^\r\n]*)(\r{0,2}\n|\r|\Z)", text))
    sources = ["", *(line[1].lstrip(BOM) for line in lines), ""]  # files that were joined keep their marks
    cues: list[Cue] = []
    in_cue = interrupted = False
    for number, line in enumerate(lines, 1):
        before, source, after = sources[number - 1 : number + 2]
        opens_block, before_timing = not before.strip(), bool(TIMING_LIKE.match(after))
        if not source.strip():
            interrupted |= not source  # automatic captions put lines of one space inside a cue
        elif TIMING_LIKE.match(source):
            times = TIMING.fullmatch(source)
            start, end = (_seconds(*times.groups()[n : n + 4]) if times else math.nan for n in (0, 4))
            cues.append(Cue(start, end, line[2]))
            in_cue, interrupted = True, False
        elif INDEX.fullmatch(source) and (before_timing or not before):
            interrupted = True
        elif opens_block and (OTHER_BLOCK if dialect.has_blocks else HEADER).match(source):
            in_cue = False
        elif in_cue and dialect.has_blocks and ((opens_block and before_timing) or (interrupted and cues[-1].lines)):
            in_cue = False  # a cue's name, or a stray block
        elif in_cue:
            if interrupted and cues[-1].lines:  # the rest counts as the next cue, so that the empty line stays
                cues.append(Cue(cues[-1].end_s, cues[-1].end_s, cues[-1].newline))
            cues[-1].lines.append(Line(line.start(), line[1]))
            interrupted = False
    if not cues and text.strip() and not HEADER.match(text.strip()):
        raise InputError(
            f"The file has no cues: no line is a timing like '{dialect.timing_example}'. "
            f"Check that it is {dialect.name}."
        )
    return cues


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")
