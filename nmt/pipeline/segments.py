"""The steps that turn translated sentences into segments, and that find a stretch of a source in its translation."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from operator import add
from statistics import fmean

from nmt.context.modes import Direct, Drafted, TranslatedSentence
from nmt.document.alignment import align
from nmt.document.spans import Edit, Range, edited, moved
from nmt.results import Doubt, Segment
from nmt.safeguards import fragments
from nmt.safeguards.attempts import IN_PARTS
from nmt.safeguards.dispatch import Dispatcher
from nmt.text_model import UNKNOWN, Heartbeat, Request, TextModel, wait_for


def chunk_segments(sentence: TranslatedSentence, mode: Direct | Drafted) -> list[Segment]:
    segments = []
    for chunk in sentence.chunks:
        result = chunk.result
        context = mode.context_read(chunk, sentence.context) if result.with_context else []
        # Pydantic keeps a set of the fields that were given, and a fifth would make that take half a kilobyte more.
        segment = Segment(
            source=chunk.source, translation=result.translation, context=context, score=round(result.score, 4)
        )
        if not chunk.parts and result.translation == chunk.source:
            segment.origin = "source"
        segments.append(segment.with_doubts(result.doubts) if result.doubts else segment)
    return segments


def joined(chunks: Sequence[Segment]) -> Segment:
    if len(chunks) == 1:
        return chunks[0]
    texts = [chunk.translation.rstrip() + chunk.source[len(chunk.source.rstrip()) :] for chunk in chunks]
    starts = zip(
        accumulate((len(c.source) for c in chunks), initial=0), accumulate(map(len, texts), initial=0), strict=True
    )
    doubts = [
        doubt.moved(partial(add, in_source), partial(add, in_translation))
        for chunk, (in_source, in_translation) in zip(chunks, starts, strict=False)
        for doubt in chunk.doubts
    ]
    whole = {
        "source": "".join(chunk.source for chunk in chunks),
        "translation": "".join(texts),
        "score": round(fmean(chunk.score for chunk in chunks), 4),
    }
    return chunks[0].model_copy(update=whole).with_doubts([Doubt(kind="length", message=IN_PARTS), *doubts])


def find_stretches(
    stretches: Sequence[tuple[Segment, Range]], dispatcher: Dispatcher, aligner: TextModel
) -> list[Range]:
    """Where each stretch of a segment's source has gone in its translation."""
    queries = [
        fragments.alignment_query(dispatcher.mask(segment.source), stretch, segment.translation, dispatcher.setting)
        for segment, stretch in stretches
    ]
    return align(queries, aligner, dispatcher.heartbeat) if queries else []


def restore_emphasis(segments: Sequence[Segment], dispatcher: Dispatcher, aligner: TextModel) -> None:
    """Words that the source emphasised with capitals get them in the translation too."""
    mask = dispatcher.mask
    stretches = [(s, stretch) for s in segments for stretch in fragments.emphasised(mask(s.source), dispatcher.setting)]
    found = zip(stretches, find_stretches(stretches, dispatcher, aligner), strict=True)
    for (segment, _), (start, end) in sorted(found, key=lambda item: item[1], reverse=True):
        text = segment.translation
        capitals = fragments.in_capitals(text[start:end], mask(segment.source))
        segment.translation = text[:start] + capitals + text[end:]
        grown = partial(_after_growth, end, len(capitals) - (end - start))  # a letter may have two as its capital
        segment.doubts = [doubt.moved(lambda offset: offset, grown) for doubt in segment.doubts]


def with_edits(segment: Segment, in_translation: Sequence[Edit], in_source: Sequence[Edit] = ()) -> Segment:
    """A copy with these edits, whose doubts still point at the same words."""
    if not in_translation and not in_source:
        return segment
    texts = {"source": edited(segment.source, in_source), "translation": edited(segment.translation, in_translation)}
    doubts = [
        doubt.model_copy(
            update={"source": moved(doubt.source, in_source), "translation": moved(doubt.translation, in_translation)}
        )
        for doubt in segment.doubts
    ]
    return segment.model_copy(update=texts).with_doubts(doubts)


def _after_growth(place: int, growth: int, offset: int) -> int:
    return offset + growth * (offset >= place)


def reconstructions(
    sentences: Sequence[TranslatedSentence], model: TextModel, heartbeat: Heartbeat
) -> list[str | None]:
    """A cascade's intermediate decoder sees none of the source, so a sentence in parts needs only one."""
    firsts = [next((chunk.parts[0] for chunk in sentence.chunks if chunk.parts), None) for sentence in sentences]
    requests = [Request(part.text, s.context) for part, s in zip(firsts, sentences, strict=True) if part]
    texts = (
        " ".join(output.text.replace(UNKNOWN, "").split()) for output in wait_for(model.translate(requests), heartbeat)
    )
    return [model.source.without_hints(next(texts)) if part else None for part in firsts]
