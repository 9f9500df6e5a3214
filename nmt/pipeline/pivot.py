"""Translating through a third language, with one model into it and another out of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, repeat
from operator import itemgetter

from nmt.document.spans import Range
from nmt.languages.pair import LanguagePair
from nmt.pipeline.checking import Judges
from nmt.pipeline.document_pass import SentenceRun, SentenceTranslator
from nmt.pipeline.run import Given, Progress
from nmt.results import Doubt, Options, Segment, Usage
from nmt.safeguards.glossary.matching import Relayed
from nmt.safeguards.meaning.signals import WHOLE_SENTENCE, meaning_doubt

CARRIED = 4  # sentences of one section that the next can read; no window reaches further back


class Pivot:
    def __init__(self, name: str, first: SentenceTranslator, second: SentenceTranslator) -> None:
        self.name, self.first, self.second = name, first, second
        self.languages = LanguagePair(first.languages.source, second.languages.target)
        self.reads_earlier_sentences = first.reads_earlier_sentences or second.reads_earlier_sentences

    def begin(self, options: Options, progress: Progress | None) -> SentenceRun:
        return _PivotRun(self, options, progress or (lambda done, total: None))

    def judges(self) -> list[Judges]:
        first, second = self.first.judges(), self.second.judges()
        return [*first, *second] if first and second else []


class _PivotRun:
    """Each leg has its own context and safeguards, so a protected span or a number is checked twice."""

    def __init__(self, pivot: Pivot, options: Options, progress: Progress) -> None:
        self._progress = progress
        # The first leg puts each glossary term in, and the second leg inflects it.
        relayed = {term: term if term == source else Relayed(term) for source, term in options.glossary.items()}
        kept_terms = {"glossary": relayed, "reconstruct": False}
        self._first = pivot.first.begin(options, self._report_first)
        self._second = pivot.second.begin(options.model_copy(update=kept_terms), self._report_second)
        self._first_done = self._second_done = self._second_offset = self._total = 0

    @property
    def usage(self) -> Usage:
        first, second = self._first.usage, self._second.usage
        return Usage(
            source_tokens=first.source_tokens + second.source_tokens,
            target_tokens=first.target_tokens + second.target_tokens,
            seconds=first.seconds,
        )

    def sections(
        self,
        documents: Sequence[Sequence[str]],
        sizes: Iterable[int] = (),
        done: Sequence[Segment] = (),
        given: Given = lambda _: None,
    ) -> Iterator[list[Segment]]:
        """The first leg also translates a sentence that is `given`, since context and markup go by its result."""
        numbers = chain.from_iterable(repeat(number, len(texts)) for number, texts in enumerate(documents))
        earlier = [(number, _second_leg(s)) for s, number in zip(done, numbers, strict=False) if s.source.strip()]
        finished, carried, place = len(earlier), earlier[-CARRIED:], len(done)
        for firsts in self._first.sections(documents, sizes, [_first_leg(segment) for segment in done]):
            new = list(zip(islice(numbers, len(firsts)), (first.translation for first in firsts), strict=True))
            carried = [(number, segment) for number, segment in carried if number == new[0][0]]
            texts = [*((number, segment.source) for number, segment in carried), *new]
            intermediate = [[text for _, text in group] for _, group in groupby(texts, itemgetter(0))]
            self._second_offset = finished - len(carried)
            known = [None] * len(carried) + [_as_second_leg(given(place + i), f) for i, f in enumerate(firsts)]
            place += len(firsts)
            [seconds] = self._second.sections(intermediate, [len(new)], [s for _, s in carried], known.__getitem__)
            filled = [(number, s) for (number, _), s in zip(new, seconds, strict=True) if s.source.strip()]
            finished, carried = finished + len(filled), [*carried, *filled][-CARRIED:]
            yield [
                own.model_copy(update={"source": first.source, "intermediate": first.translation})
                if own
                else self._joined(first, second)
                for first, second, own in zip(firsts, seconds, known[-len(firsts) :], strict=True)
            ]

    def find_stretches(self, stretches: Sequence[tuple[Segment, Range]]) -> list[Range]:
        between = self._first.find_stretches([(_first_leg(segment), stretch) for segment, stretch in stretches])
        segments = [_second_leg(segment) for segment, _ in stretches]
        return self._second.find_stretches(
            [(s, _not_empty(r, s.source)) for s, r in zip(segments, between, strict=True)]
        )

    def alternatives(self, segments: Sequence[Segment], count: int) -> list[list[str]]:
        """Only the second leg varies."""
        return self._second.alternatives(
            [_second_leg(s).model_copy(update={"context": s.context}) for s in segments], count
        )

    def lead_in(self, sentences: Sequence[str]) -> None:
        intermediate = [s.translation for section in self._first.sections([sentences[-CARRIED:]]) for s in section]
        self._first.lead_in(sentences)
        self._second.lead_in(intermediate)

    def resume(self, usage: Usage) -> None:
        self._first.resume(usage)

    def _joined(self, first: Segment, second: Segment) -> Segment:
        """A doubt keeps only the ranges that are not in the intermediate text."""
        doubts = [
            *(doubt.model_copy(update={"translation": ()}) for doubt in first.doubts),
            *(doubt.model_copy(update={"source": ()}) for doubt in second.doubts),
        ]
        if about_words := [doubt for doubt in (*first.doubts, *second.doubts) if _names_meaning(doubt)]:
            # Their messages may quote the intermediate text, so one new doubt takes their place.
            messages = {doubt.message for doubt in about_words}
            old = [doubt for doubt in doubts if doubt.message in messages]
            ranges = (tuple(r for d in old for r in d.source), tuple(r for d in old for r in d.translation))
            doubts = [doubt for doubt in doubts if doubt not in old and doubt.message != WHOLE_SENTENCE]
            doubts.append(meaning_doubt(first.source, second.translation, *ranges))
        both = {
            "translation": second.translation,
            "intermediate": first.translation,
            "context": list(dict.fromkeys([*first.context, *second.context])),
            "score": round(first.score + second.score, 4),
            "origin": "source" if first.origin == second.origin == "source" else "model",
        }
        return first.model_copy(update=both).with_doubts({doubt.message: doubt for doubt in doubts}.values())

    def _report_first(self, done: int, total: int) -> None:
        self._first_done, self._total = done, total
        self._report()

    def _report_second(self, done: int, _total: int) -> None:
        self._second_done = self._second_offset + done
        self._report()

    def _report(self) -> None:
        self._progress(min(self._total, (self._first_done + self._second_done) // 2), self._total)


def _names_meaning(doubt: Doubt) -> bool:
    return doubt.kind == "meaning" and bool(doubt.source or doubt.translation)


def _first_leg(segment: Segment) -> Segment:
    return Segment(source=segment.source, translation=segment.intermediate or segment.translation)


def _as_second_leg(given: Segment | None, first: Segment) -> Segment | None:
    return given and given.model_copy(update={"source": first.translation})


def _second_leg(segment: Segment) -> Segment:
    """A segment that a direct model wrote before a job was interrupted has no intermediate text."""
    return Segment(source=segment.intermediate or segment.translation, translation=segment.translation)


def _not_empty(stretch: Range, text: str) -> Range:
    start = min(stretch[0], len(text) - 1)
    return start, max(stretch[1], start + 1)
