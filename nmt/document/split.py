"""Cutting a document into sentences. This needs no model, so limits are checked before one is loaded."""

import math
from collections import Counter
from collections.abc import Callable, Container, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import Any, Generic, cast

from nmt.document.markup import FlatBlock, Symbols
from nmt.errors import InputError, LimitError
from nmt.formats.document import Block, Content, Document, Outcome, plain_text
from nmt.languages.codes import language_name
from nmt.languages.mixture import Mixture, find_mixture
from nmt.results import Doubt, Segment

IN_TARGET = "This is already in {}, and was left as it is."
FOREIGN = "This seems to be in {}, and was not translated."

Source = Document[Content] | Sequence[str]  # a parsed document, or its sentences already split


def words(source: Source[Content], *, with_repeats: bool = False) -> str:
    """All of the text, without markup."""
    if not isinstance(source, Document):
        return "\n".join(source)
    texts = list(map(plain_text, source.blocks))
    return "\n".join((texts[number] for number in source.places) if with_repeats and source.places else texts)


class Split(Generic[Content]):
    def __init__(
        self,
        source: Source[Content],
        language: str,
        *,
        safeguards: bool,
        limit: float = math.inf,
        target: str = "",
        variant: str = "",
        separate_repeats: bool = False,
    ) -> None:
        """`limit` is on the number of segments. With a `target`, sentences in other languages are kept."""
        self.language = language
        self.variant = variant  # the target's tag with its region, if one was asked for
        self._source: Source[Content] = source
        self.warns_on_rendering = isinstance(source, Document) and source.warns
        self.blocks: list[FlatBlock] = []
        self.sentences = [] if isinstance(source, Document) else list(source)
        self.symbols: dict[int, str] = {}  # the text of each fixed span, by the character that stands for it
        if isinstance(source, Document):
            symbols = Symbols(words(source))
            for block in takewhile(lambda _: len(self.sentences) <= limit, source.blocks):
                self.blocks.append(
                    FlatBlock(block, symbols, language, wrapped=source.wrapped, presplit=source.presplit)
                )
                self.sentences += self.blocks[-1].sentences
            self.symbols = symbols.texts
        self.starts = [0, *accumulate(len(block.sentences) for block in self.blocks)]  # of the blocks' sentences
        # A sentence is translated once. With `separate_repeats`, it then has a segment at each place of its block.
        self.places: Sequence[int] = range(len(self.blocks))  # the number of the block at each place
        self.order: Sequence[int] = range(len(self.sentences))  # the number of each segment's sentence
        if separate_repeats and isinstance(source, Document) and source.places and len(self.sentences) <= limit:
            self.places = source.places
            self.order = [n for block in self.places for n in range(self.starts[block], self.starts[block + 1])]
        if len(self.order) > limit:
            raise LimitError(f"The document is over the limit of {limit:,} sentences. Split it up.")
        if self.symbols and not safeguards:
            raise InputError("safeguards can be turned off only for documents without inline code.")
        self.mixture = Mixture(language, target, {}, Counter())
        if target and safeguards:
            self.mixture = find_mixture(self.sentences, self._line_starts(), language, target)

    @property
    def to_translate(self) -> list[str]:
        """The sentences, with a blank for each one in another language. A blank is no context for its neighbours."""
        return ["" if number in self.mixture.others else text for number, text in enumerate(self.sentences)]

    def by_context(self, sentences: list[str]) -> list[list[str]]:
        """A text for each of the document's sentences, in the groups within which they are context for each other."""
        if not (isinstance(self._source, Document) and self._source.unrelated):
            return [sentences]
        return [sentences[start:stop] for start, stop in pairwise(self.starts)]

    def kept(self, number: int) -> Segment | None:
        """The sentence's segment, if it is left as it is because of its language."""
        if not (language := self.mixture.others.get(number)):
            return None
        message = (IN_TARGET if language == self.mixture.target else FOREIGN).format(language_name(language))
        segment = Segment(source=self.sentences[number], translation=self.sentences[number], origin="source")
        return segment.with_doubts([Doubt(kind="language", message=message)] if segment.source.strip() else [])

    def spelled_out(self, segment: Segment) -> Segment:
        """The segment with the text of each fixed span in place of the symbol that stood for it."""
        if not (texts := self.symbols):
            return segment
        spelled = {
            "source": segment.source.translate(texts),
            "translation": segment.translation.translate(texts),
            "intermediate": segment.intermediate and segment.intermediate.translate(texts),
            "context": [sentence.translate(texts) for sentence in segment.context],
        }

        def offsets(text: str) -> Callable[[int], int]:
            return lambda offset: len(text[:offset].translate(texts))

        doubts = (doubt.moved(offsets(segment.source), offsets(segment.translation)) for doubt in segment.doubts)
        return segment.model_copy(update=spelled).with_doubts(
            doubt.model_copy(update={"message": doubt.message.translate(texts)}) for doubt in doubts
        )

    def joined(self, blocks: Sequence[Block], segments: Sequence[Segment], outcome: Outcome) -> tuple[Content, str]:
        """The translation in the source's own format, and as text."""
        if not isinstance(self._source, Document):
            lines = "\n".join(segment.translation for segment in segments)
            return cast(Any, lines), lines
        content = self._source.render(blocks, outcome)
        return content, content if isinstance(content, str) else "\n".join(map(plain_text, blocks))

    def _line_starts(self) -> Container[int]:
        if not self.blocks:
            return range(len(self.sentences))
        return {start + n for start, block in zip(self.starts, self.blocks, strict=False) for n in block.line_starts()}
