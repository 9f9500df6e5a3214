"""`ModelPool`, which translates with the models on offer and loads each when it is needed."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from docnmt.models import startup
from docnmt.models.listing import ModelInfo, model_rows
from docnmt.models.memory import MAX_MODEL_BYTES
from docnmt.models.offer import Offer, Route
from docnmt.models.routing import cascade_route, matching_routes
from docnmt.models.translators import Translators
from docnmt.plan import Plan, prose
from docnmt.source_language import detected_split, refuse_foreign
from nmt.bilingual.index import Indexes
from nmt.bilingual.memories import Memory, load_memory
from nmt.decoding.engine import Engine
from nmt.document.corrections import check_corrections
from nmt.document.split import Source, Split, words
from nmt.errors import InputError
from nmt.formats.document import Content
from nmt.formats.registry import Format, TextFormat, checked, parse_file, read_text
from nmt.languages.codes import variant_tag
from nmt.languages.detection import ServedLanguages, SourceDetection
from nmt.languages.pair import LanguagePair
from nmt.languages.pairs import Pair
from nmt.pipeline.checking import check_pairs
from nmt.pipeline.register import check_formality
from nmt.pipeline.run import Progress
from nmt.pipeline.translator import Translator
from nmt.results import CheckLevel, CheckResult, Options, Translation
from nmt.runtime.placement import Hardware


class ModelPool:
    """Translates with the named models or, if none is named, with any that can be had. It is thread-safe.

    If several models translate the same pair, the first is that pair's default. A pair that no model translates goes
    through English. Idle models are unloaded to keep the loaded ones within `max_model_bytes`. `memory` names
    translation memories, of which the first that has a sentence answers it.
    """

    def __init__(
        self,
        models: Sequence[str | Path] = (),
        hardware: Hardware | None = None,
        *,
        max_model_bytes: int = MAX_MODEL_BYTES,
        memory: str | Path | Sequence[str | Path] = (),
    ) -> None:
        paths = [memory] if isinstance(memory, str | Path) else memory
        self._indexes = Indexes(load_memory(Path(path)) for path in paths)
        names = [str(model) if isinstance(model, str) else str(model.absolute()) for model in models]
        self._offer = Offer(names, hardware or Hardware())
        self._translators = Translators(self._offer, max_model_bytes)
        self._kept = ExitStack()  # holds the models of the translators that have been handed out

    def preload(self) -> None:
        """Load the models that were named, or the defaults for German and English.

        If many Firefox models were named, they are only checked, and each loads on its first use.
        """
        self._indexes.prepare()
        startup.preload(self._offer, self._translators)

    def pull(self) -> None:
        """Download or update, export and check the named models, so that they then start with no network."""
        startup.pull_models(self._offer, self._translators)

    def describe(self) -> list[ModelInfo]:
        """List the served models, with one row for each name and language pair."""
        return model_rows(self._offer, self._translators.defaults)

    def pairs(self) -> list[Pair]:
        """Each source and target language that can be translated, directly or through English."""
        return list(self._offer.routes())

    def translate(
        self,
        document: str | Sequence[str],
        target_lang: str,
        *,
        source_lang: str | None = None,
        model: str | None = None,
        format: TextFormat = "text",
        options: Options | None = None,
        progress: Progress | None = None,
    ) -> Translation:
        """Translate `document`, which is a text or a list of sentences.

        `progress` is called with the number of sentences done and their total. If it raises an error, the translation
        is cancelled.
        """
        source = read_text(document, format, target_lang)
        return self.plan(source, target_lang, source_lang, model, options or Options()).translate(progress)[1]

    def translate_file(
        self,
        content: bytes,
        target_lang: str,
        *,
        format: Format,
        encoding: str | None = None,
        source_lang: str | None = None,
        model: str | None = None,
        options: Options | None = None,
        progress: Progress | None = None,
    ) -> tuple[bytes, Translation]:
        """Translate a file, and return the new file together with its sentences. A text file comes back in UTF-8."""
        source = parse_file(content, format, encoding, target_lang)
        return self.plan(source, target_lang, source_lang, model, options or Options()).translate(progress)

    def check(
        self,
        pairs: Iterable[tuple[str, str]],
        target_lang: str,
        *,
        source_lang: str | None = None,
        model: str | None = None,
        check: CheckLevel = "full",
        progress: Progress | None = None,
    ) -> CheckResult:
        """Check anyone's translations. Each pair is a source and its translation, of a sentence or a paragraph.

        With `check="rules"` no model is loaded. `progress` is as for `translate`, and counts pairs.
        """
        options, routes = Options(use_context=False, check=check), self._routes(source_lang, target_lang, model)
        texts, progress = _checked_pairs(pairs), progress or (lambda done, total: None)
        pair = next(iter(routes))
        if len(routes) > 1:
            sentences, sources = [source for source, _ in texts], [source for source, _ in routes]
            detection = SourceDetection(prose(sentences), sources, pair[1], self.languages())
            split: Split[str] = detected_split(partial(Split, sentences, safeguards=True), detection, sources)
            pair = split.language, pair[1]
        with ExitStack() as held:
            name, judges = None, []
            if check == "full":
                poll = partial(progress, 0, len(texts))
                translator = held.enter_context(self._translators.open(routes[pair], options, poll))
                judges = translator.judges()
                name = translator.name if judges else None
            segments = check_pairs(texts, LanguagePair.of(*pair), judges, progress)
        return CheckResult(source_lang=pair[0], target_lang=pair[1], model=name, segments=segments)

    def plan(
        self,
        source: Source[Content],
        target_lang: str,
        source_lang: str | None,
        model: str | None,
        options: Options,
        max_sentences: float = math.inf,
    ) -> Plan[Content]:
        """Internal: validate a request, choose its source language and model, and split it into sentences."""
        routes = self._routes(source_lang, target_lang, model)
        checked("The document", words(source))
        sources, target = [pair[0] for pair in routes], next(iter(routes))[1]
        check_formality(options.formality, target)
        detection = SourceDetection(prose(source), sources, target, self.languages())
        split_in = partial(
            Split,
            source,
            safeguards=options.safeguards,
            limit=max_sentences,
            target=target,
            variant=variant_tag(target_lang, target),
            separate_repeats=options.separate_repeats,
        )
        split: Split[Content] = detected_split(split_in, detection, sources)
        refuse_foreign(split.mixture, lambda: [pair[0] for pair in self._routes(None, target, None)])
        check_corrections(options.corrections, split)
        pair = split.language, target
        route = cascade_route(self._offer, routes[pair], model) if options.reconstruct else routes[pair]
        open_route = partial(self._translators.open, route, options)
        memories = self._indexes.of_pair(split.language, target_lang)
        return Plan(split, options, self._translators.name(route), *pair, open_route, detection, memories)

    def languages(self) -> ServedLanguages:
        """Internal: the languages on offer, as detection weighs them."""
        return self._offer.languages()

    def memories(self) -> list[Memory]:
        """Internal: the translation memories that were named."""
        return self._indexes.memories

    def names(self) -> Container[str]:
        """Internal: the names that a request or a job can give as its model."""
        return self._offer

    def knows_its_pairs(self) -> bool:
        """Internal: false until each named checkpoint has been loaded, since only then are its languages known."""
        return all(model.pairs for model in self._offer.known_models())

    def engines(self) -> dict[str, Engine]:
        """Internal: the engines of the models that are loaded."""
        return {model.name: engine for model in self._offer.known_models() if (engine := model.engine)}

    def model_bytes(self) -> int:
        """Internal: the estimated memory of the models that are loaded."""
        return self._translators.memory.used_bytes

    def default_model(self, pair: Pair) -> str:
        """Internal: the full name of the model that a pair's name stands for, downloaded and checked if need be."""
        return self._translators.defaults.resolve(pair).name

    def translator(
        self, source_lang: str | None = None, target_lang: str | None = None, *, use_context: bool = True
    ) -> Translator:
        """Internal: a translator for the first pair that matches. Its models stay loaded as long as the pool lives."""
        route = next(iter(self._routes(source_lang, target_lang, None).values()))
        if len(route) > 1:
            raise InputError(f"This pair needs two models. Name one of them: {route[0].name} or {route[1].name}.")
        translator = self._kept.enter_context(
            self._translators.open(route, Options(use_context=use_context), lambda: None)
        )
        assert isinstance(translator, Translator)
        return translator

    def close(self) -> None:
        """Internal: unload all models. The pool is not used afterwards."""
        self._kept.close()
        for model in self._offer.known_models():
            model.unload()

    def _routes(self, source_lang: str | None, target_lang: str | None, model: str | None) -> Mapping[Pair, Route]:
        for served in self._offer.known_models():
            if not served.pairs and model in (None, served.name):
                self._translators.memory.load(served)
        return matching_routes(self._offer, source_lang, target_lang, model)


def _checked_pairs(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    texts = []
    for number, pair in enumerate(pairs):
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(isinstance(text, str) for text in pair)):
            raise InputError(f"pairs.{number} must be two strings: a source and its translation.")
        texts.append((checked(f"pairs.{number}.source", pair[0]), checked(f"pairs.{number}.translation", pair[1])))
    return texts
