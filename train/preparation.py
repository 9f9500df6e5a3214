"""Prepares a recipe's corpora, subwords and encoded data. Each result is built once and then cached."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from nmt.atomic_write import build_once
from nmt.checkpoints.bundle import digest, read_manifest
from nmt.checkpoints.location import Locate
from nmt.checkpoints.subwords import LEXICON, Subwords
from nmt.errors import InputError
from train import toy
from train.back_translation import back_translate
from train.corpus import Corpus, Pair, read_lines
from train.encoded import EncodedCorpus, encode_corpora, encode_examples
from train.examples.sampling import examples_in_context, sample_examples
from train.recipe import Recipe
from train.subword_training import train_subwords

logger = logging.getLogger(__name__)

CACHE_VERSION = 1  # hashed into each entry's name; raise it when the layout of an entry changes
HELD_OUT_DOCUMENTS = 100
SHIPPED_PREFIX, SHIPPED_TEXT = "docnmt:", Path(__file__).parent / "text"


def open_corpora(recipe: Recipe, split: str) -> list[Corpus]:
    """The corpora of one split: `train`, `mined`, `valid` or `test`."""
    data = recipe.data
    if data.generated_documents and split != "mined":
        if {data.source_lang, data.target_lang} != {"de", "en"}:
            raise InputError("data.generated_documents are in de and en only.")
        count = data.generated_documents if split == "train" else HELD_OUT_DOCUMENTS
        folder = _cached(recipe, "generated", (split, count), lambda new: toy.write_corpus(new / split, count))
        return [Corpus(str(folder / split), data.source_lang, data.target_lang)]
    names = {"train": data.train, "mined": data.mined, "valid": data.valid, "test": [data.test] if data.test else []}
    located = [",".join(str(_path(recipe, part)) for part in name.split(",")) for name in names[split]]
    return [Corpus(location, data.source_lang, data.target_lang) for location in located]


def back_translated(recipe: Recipe, locate: Locate) -> list[Corpus]:
    """The corpus that back-translation makes from the recipe's target-language text, if it names any."""
    if (config := recipe.data.back_translation) is None:
        return []
    files, model = [_path(recipe, name) for name in config.text], locate(config.model)
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(f"data.back_translation.text: there is no file {missing[0]}.")
    languages = recipe.data.source_lang, recipe.data.target_lang

    def write(folder: Path) -> None:
        back_translate(files, model, languages, recipe.training.device, folder / "pairs.jsonl")

    key = languages, read_manifest(model.bundle).files if model.bundle else model, [digest(file) for file in files]
    return [Corpus(str(_cached(recipe, "back-translated", key, write) / "pairs.jsonl"), *languages)]


def learn_subwords(recipe: Recipe) -> Subwords:
    corpora = open_corpora(recipe, "train")
    encoder_reads_target = recipe.context.side == "target" and recipe.subwords.kind == "separate-unigram"

    def learn(folder: Path) -> None:
        logger.info("Learning subwords")
        learnt = train_subwords(chain(*corpora), recipe.subwords, encoder_reads_target=encoder_reads_target)
        for name, content in learnt.files.items():
            (folder / name).write_bytes(content)

    return Subwords.read(
        _cached(recipe, "subwords", (_file_stamps(recipe, corpora), recipe.subwords, encoder_reads_target), learn)
    )


def with_lexicon(recipe: Recipe, subwords: Subwords) -> Subwords:
    """The subword files together with the recipe's lexicon, if it names one."""
    if recipe.data.lexicon is None:
        return subwords
    if not (file := _path(recipe, recipe.data.lexicon)).is_file():
        raise InputError(f"data.lexicon: there is no file {file}.")
    return Subwords({**subwords.files, LEXICON: "".join(f"{line}\n" for line in read_lines(file)).encode()})


def encode(recipe: Recipe, split: str, subwords: Subwords, added: Sequence[Corpus] = ()) -> EncodedCorpus:
    corpora, mix = [*open_corpora(recipe, split), *added], recipe.examples
    mined = open_corpora(recipe, "mined") if split == "train" else []
    sampling = mix, recipe.data.target_lang, recipe.context.reach

    def write(folder: Path) -> None:
        logger.info("Encoding the %s corpus", split)
        if not mix.enabled:
            encode_corpora(corpora, subwords, folder)
        elif split == "train":
            examples = sample_examples(
                _documents(corpora), _documents(mined), *sampling, recipe.seed, subwords.source.lexicon
            )
            encode_examples(examples, [*corpora, *mined], subwords, folder)
        else:
            encode_examples(examples_in_context(_documents(corpora), *sampling), corpora, subwords, folder)

    key = _file_stamps(recipe, corpora), subwords.files
    sampling_key = (_file_stamps(recipe, mined), sampling, recipe.seed) if mix.enabled else ()
    return EncodedCorpus(_cached(recipe, split, (*key, *sampling_key), write))


def _documents(corpora: Sequence[Corpus]) -> list[list[Pair]]:
    return [document for corpus in corpora for document in corpus.documents()]


def _path(recipe: Recipe, name: str) -> Path:
    if name.startswith(SHIPPED_PREFIX):
        return SHIPPED_TEXT / name.removeprefix(SHIPPED_PREFIX)
    return recipe.data.folder / Path(name).expanduser()


def _file_stamps(recipe: Recipe, corpora: Sequence[Corpus]) -> object:
    """A cache key that changes whenever a corpus file does."""
    files = [path.resolve() for corpus in corpora for path in corpus.files]
    states = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return recipe.data.source_lang, recipe.data.target_lang, states


def _cached(recipe: Recipe, kind: str, key: object, build: Callable[[Path], None]) -> Path:
    name = hashlib.sha256(repr((CACHE_VERSION, key)).encode()).hexdigest()[:16]
    return build_once(recipe.cache / f"{kind}-{name}", build)
