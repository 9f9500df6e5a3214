"""Where the pipeline meets a loaded model. This is the only module of the pipeline that knows the engine."""

from collections.abc import Sequence
from functools import partial

from nmt.checkpoints.manifest import Direction
from nmt.context.modes import Items
from nmt.context.probes import CONSTANT_PROBES
from nmt.context.windows import ContextConfig
from nmt.decoding.engine import Engine
from nmt.decoding.inputs import ContextBuilder
from nmt.decoding.subword_model import SubwordModel
from nmt.document.split import Source, Split
from nmt.errors import InputError
from nmt.formats.document import Content
from nmt.formats.text import parse_text
from nmt.languages.pair import LanguagePair
from nmt.pipeline.checking import Judges
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.quotations import Quotations
from nmt.pipeline.run import Models, Progress, Run
from nmt.pipeline.style import Style
from nmt.results import Options, Segment, Translation
from nmt.search_options import SearchOptions
from nmt.text_model import TextModel

GREEDY = SearchOptions(beam_size=1)


class Translator:
    """One direction of one model. Several threads may use it at once, and then share batches."""

    def __init__(
        self,
        name: str,
        engine: Engine,
        direction: Direction,
        checker: "Translator | None" = None,
        reverse: "Translator | None" = None,
    ) -> None:
        """`checker` is a context model for the same pair, which checks the pronouns in a sentence model's drafts.

        `reverse` translates the other way, and serves the check of meaning.
        """
        self.name, self.engine, self.direction = name, engine, direction
        self._checker, self._reverse = checker, reverse
        self.languages = LanguagePair.of(direction.source_lang, direction.target_lang)
        self.builder = ContextBuilder.of(engine.manifest, engine.subwords, direction)
        self.context = config = self.builder.config  # as it is served
        if config.joined_by is not None or checker:
            self.context = config.model_copy(update={"window": "prev1-src", "target_prefix": 1})
        self.reads_earlier_sentences = self.context.reach.start < 0

    def translate(
        self, document: str | Sequence[str], options: Options, progress: Progress | None = None
    ) -> Translation:
        """`document` is a plain text, or its sentences already split."""
        source: Source[str] = (
            parse_text(document, self.direction.target_lang) if isinstance(document, str) else document
        )
        return self.translate_parsed(source, options, progress)[1]

    def translate_parsed(
        self, source: Source[Content], options: Options, progress: Progress | None = None
    ) -> tuple[Content, Translation]:
        """Returns the document in its own format, and its sentences."""
        language = self.direction.source_lang
        split = Split(source, language, safeguards=options.safeguards, separate_repeats=options.separate_repeats)
        contents, result = Pass(self, [split], options, progress).finish()
        return contents[0], result

    def translate_documents(
        self, documents: Sequence[Sequence[str]], options: Options, progress: Progress | None = None
    ) -> list[list[Segment]]:
        translated = self.begin(options, progress).documents(documents)
        if not options.safeguards:
            return translated
        styles = (Style(self.languages, sentences, options) for sentences in documents)
        styled = (map(style.styled, segments) for style, segments in zip(styles, translated, strict=True))
        return [list(map(Quotations(self.languages).styled, segments)) for segments in styled]

    def translate_in_context(self, items: Items, options: Options, progress: Progress | None = None) -> list[Segment]:
        """Translates sentences whose context the caller chose."""
        segments = self.begin(options, progress).in_context(items)
        return [Quotations(self.languages).styled(s) for s in segments] if options.safeguards else segments

    def begin(self, options: Options, progress: Progress | None) -> Run:
        return Run(self.models(options), options, progress)

    def scorer(self) -> TextModel:
        """The model as it scores a translation in its context."""
        return SubwordModel(self.engine, self.builder, "translate", self.engine.manifest.search)

    def alone(self) -> TextModel:
        """The model as it reads a sentence without context."""
        return SubwordModel(self.engine, self.builder, self.engine.manifest.task_alone, self.engine.manifest.search)

    def judges(self) -> list[Judges]:
        """What checks the meaning of anyone's translation. It is empty if the model's limits are not known."""
        judges = Judges(self.alone(), self._reverse.alone() if self._reverse else None)
        return [judges] if self.engine.manifest.habits.meaning else []

    def models(self, options: Options) -> Models:
        manifest, config = self.engine.manifest, self.context
        if options.reconstruct and "reconstruct" not in manifest.tasks:
            raise InputError(f"reconstruct needs a cascade, and {self.name} is a {manifest.model.architecture} model.")
        chosen = options.model_dump(include={"beam_size", "length_penalty", "prune"}, exclude_none=True)
        model = partial(SubwordModel, self.engine, self.builder, terms=options.glossary.values())
        drafts = options.use_context and config.redo_margin > 0 and not config.probe
        task = manifest.task_alone if drafts or not options.use_context else "translate"
        writer = model(task, manifest.search.model_copy(update=chosen))
        return Models(
            self.languages,
            context=config if options.use_context or config.probe in CONSTANT_PROBES else ContextConfig(),
            writer=writer,
            aligner=writer,
            checker=model("translate", manifest.search) if drafts else None,
            pronoun_checker=self._checker.scorer() if self._checker and options.use_context else None,
            reconstructor=model("reconstruct", GREEDY) if options.reconstruct else None,
            reverse=self._reverse.alone() if self._reverse else None,
        )
