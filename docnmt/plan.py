"""A request that has been validated and split into sentences. Its model may not be loaded yet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Generic

from nmt.bilingual.index import Index
from nmt.document.split import Source, Split
from nmt.formats.document import Block, Content, Document
from nmt.languages.detection import SourceDetection
from nmt.pipeline.document_pass import Pass, SentenceTranslator
from nmt.pipeline.run import Progress
from nmt.results import Options, Translation


@dataclass(frozen=True)
class Plan(Generic[Content]):
    split: Split[Content]
    options: Options
    model: str  # a pair's name while that pair's default is not settled
    source_lang: str
    target_lang: str
    open_route: Callable[[Callable[[], None]], AbstractContextManager[SentenceTranslator]]
    detection: SourceDetection  # of the document's beginning
    memories: Sequence[Index]  # the pool's, for this pair

    @property
    def is_in_target(self) -> bool:
        """Whether every sentence is kept because it is in the target language already."""
        mixture = self.split.mixture
        return bool(mixture.others) and len(mixture.others) == len(self.split.sentences) and not mixture.foreign

    @property
    def detected_language(self) -> str:
        """The target if the text is in it, or seems to be and shows nothing to translate. Otherwise the source."""
        seems_in_target = self.detection.is_in_target and not self.split.mixture.has_source
        return self.target_lang if self.is_in_target or seems_in_target else self.source_lang

    def translator(self, progress: Progress | None) -> AbstractContextManager[SentenceTranslator]:
        """Loads the models, and keeps them in memory for the block. `progress` can cancel a wait for room."""
        return self.open_route(lambda: progress(0, len(self.split.sentences)) if progress else None)

    @contextmanager
    def begin(self, progress: Progress | None) -> Iterator[Pass[Content]]:
        with self.translator(progress) as translator:
            yield Pass(translator, [self.split], self.options, progress, self.memories)

    def translate(self, progress: Progress | None) -> tuple[Content, Translation]:
        with self.begin(progress) as translation_pass:
            contents, result = translation_pass.finish()
        return contents[0], result


def prose(source: Source[Content]) -> str:
    """The text in which to detect the language. Code and other untranslated spans are left out: they would mislead."""
    return "\n".join(map(_block_prose, source.blocks) if isinstance(source, Document) else source)


def _block_prose(block: Block) -> str:
    return "".join(
        node if isinstance(node, str) else "" if node.fixed else _block_prose(node.children) for node in block
    )
