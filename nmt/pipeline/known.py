"""The translations that are known without a model: those of a memory, and then streets and set phrases."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from nmt.bilingual.index import Index
from nmt.languages.pair import LanguagePair
from nmt.pipeline.recall import Recall
from nmt.pipeline.set_phrases import Parts, SetPhrases
from nmt.results import Options, Segment
from nmt.safeguards.facts.names import is_street


class KnownDocument(NamedTuple):
    sentences: Sequence[str]
    symbols: Mapping[int, str]  # the text of each fixed span, by the character that stands for it
    is_informal: Callable[[], bool]


class _Sentence(NamedTuple):
    text: str
    parts: Parts
    phrases: SetPhrases
    symbols: Mapping[int, str]


class Known:
    """The documents of one pass. Their sentences are numbered through."""

    def __init__(
        self, documents: Sequence[KnownDocument], languages: LanguagePair, options: Options, memories: Sequence[Index]
    ) -> None:
        own = [Index(options.memory.items())] if options.memory else []
        self._recall, by_document = Recall([*own, *memories], languages), []
        for sentences, symbols, is_informal in documents:
            phrases = SetPhrases(languages, options.glossary, is_informal)
            parts = (
                Parts(text, text) if is_street(text, following, languages) else phrases.parts(text)
                for text, following in pairwise([*sentences, ""])
            )
            by_document.append([_Sentence(*both, phrases, symbols) for both in zip(sentences, parts, strict=True)])
        self.for_model = [[sentence.parts.text for sentence in document] for document in by_document]
        self._sentences = list(chain.from_iterable(by_document))
        self._unrestored = iter(self._sentences)

    def segment(self, number: int) -> Segment | None:
        """For the sentence as it is in `for_model`."""
        text, parts, _, symbols = self._sentences[number]
        if translation := self._recall.translation(text, symbols):
            return Segment(source=parts.text, translation=translation, origin="memory")
        return Segment(source=parts.text, translation=parts.translation) if parts.translation else None

    def restored(self, segments: Sequence[Segment]) -> list[Segment]:
        """It is given all segments in order, and returns them for the whole sentences."""
        sentences = islice(self._unrestored, len(segments))
        return [s.phrases.restored(s.text, s.parts, segment) for s, segment in zip(sentences, segments, strict=True)]
