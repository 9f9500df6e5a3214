"""A recipe's corpora, subwords and encodings, each made once and kept in the cache."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from nmt.errors import InputError
from nmt.storage import build_once
from nmt.text.subwords import Subwords
from train import toy
from train.corpus import Corpus
from train.encoded import EncodedCorpus, encode_corpora
from train.recipe import Recipe
from train.subword_training import train_subwords

logger = logging.getLogger(__name__)

CACHE_VERSION = 1  # part of each entry's name, so that entries of another layout are never read
HELD_OUT_DOCUMENTS = 100


def open_corpora(recipe: Recipe, split: str) -> list[Corpus]:
    """`split` is train, valid or test."""
    data = recipe.data
    if data.generated_documents:
        if {data.source_lang, data.target_lang} != {"de", "en"}:
            raise InputError("data.generated_documents are in de and en only.")
        count = data.generated_documents if split == "train" else HELD_OUT_DOCUMENTS
        folder = _cached(recipe, "generated", (split, count), lambda new: toy.write_corpus(new / split, count))
        return [Corpus(str(folder / split), data.source_lang, data.target_lang)]
    names = {"train": data.train, "valid": data.valid, "test": (data.test,) if data.test else ()}[split]
    located = [",".join(str(data.folder / Path(part).expanduser()) for part in name.split(",")) for name in names]
    return [Corpus(location, data.source_lang, data.target_lang) for location in located]


def learn_subwords(recipe: Recipe) -> Subwords:
    corpora = open_corpora(recipe, "train")
    both = recipe.context.side == "target" and recipe.subwords.kind == "separate-unigram"

    def learn(folder: Path) -> None:
        logger.info("Learning subwords")
        learnt = train_subwords(chain(*corpora), recipe.subwords, encoder_reads_target=both)
        for name, content in learnt.files.items():
            (folder / name).write_bytes(content)

    return Subwords.read(_cached(recipe, "subwords", (_stamp(recipe, corpora), recipe.subwords, both), learn))


def encode(recipe: Recipe, split: str, subwords: Subwords) -> EncodedCorpus:
    corpora = open_corpora(recipe, split)

    def write(folder: Path) -> None:
        logger.info("Encoding the %s corpus", split)
        encode_corpora(corpora, subwords, folder)

    return EncodedCorpus(_cached(recipe, split, (_stamp(recipe, corpora), subwords.files), write))


def _stamp(recipe: Recipe, corpora: Sequence[Corpus]) -> object:
    files = [path.resolve() for corpus in corpora for path in corpus.files]
    states = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return recipe.data.source_lang, recipe.data.target_lang, states


def _cached(recipe: Recipe, kind: str, key: object, build: Callable[[Path], None]) -> Path:
    name = hashlib.sha256(repr((CACHE_VERSION, key)).encode()).hexdigest()[:16]
    return build_once(recipe.cache / f"{kind}-{name}", build)
