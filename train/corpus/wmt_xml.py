"""Reads WMT's XML (2021 onwards), in which each `<doc>` holds a `<src>`, any `<ref>`s and optional system output."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from xml.etree.ElementTree import Element

from nmt.bilingual.languages import Languages
from nmt.bilingual.xml_stream import read_elements
from nmt.errors import InputError
from train.corpus.entries import Break, Entry, pair_or_skip


def read_wmt_xml(path: Path, languages: Languages) -> Iterator[Entry]:
    for document in read_elements(path, "doc"):
        sides: dict[str, Element] = {}
        for side in document.findall("src") + document.findall("ref"):
            sides.setdefault(side.get("lang", ""), side)
        if not sides:
            raise InputError(
                f"{path}, line {document.get('line')}: this <doc> has no <src>, so it is not WMT XML. "
                "Where each side has its own file, give their prefix or SOURCE,TARGET."
            )
        yield Break.IMPLIED
        source, target = languages.pick(sides)
        if source is None or target is None:
            yield from (pair_or_skip(None, None) for _ in next(iter(sides.values())).iter("seg"))
            continue
        for left, right in zip_longest(source.iter("seg"), target.iter("seg")):
            if left is None or right is None or left.get("id") != right.get("id"):
                segment = right if left is None else left
                raise InputError(
                    f"{path}, line {segment.get('line')}: segment {segment.get('id')} of document "
                    f"{document.get('id')} has no match on the other side. Give both the same segments."
                )
            yield pair_or_skip("".join(left.itertext()), "".join(right.itertext()))
