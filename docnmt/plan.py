"""A translation that has been checked and split, but for which no model need be loaded yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from nmt.formats.document import Content
from nmt.results import Options
from nmt.run import Progress
from nmt.split import Split
from nmt.translator import Pass, Translator


@dataclass(frozen=True)
class Plan(Generic[Content]):
    split: Split[Content]
    options: Options
    model: str
    source_lang: str
    target_lang: str
    load: Callable[[], Translator]

    def begin(self, progress: Progress | None = None, before: Sequence[str] = ()) -> Pass[Content]:
        return Pass(self.load(), self.split, self.options, progress, before)
