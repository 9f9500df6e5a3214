"""Chooses what to train on and for how long, so that any model and any amount of text take a bounded time."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from nmt.checkpoints.checkpoint import Checkpoint
from nmt.checkpoints.subwords import LEXICON
from nmt.errors import InputError
from nmt.languages.profile import profile
from nmt.runtime.placement import Hardware
from train.adaptation.pairs import Entry, Split, in_words
from train.adaptation.words import lexicon_with
from train.corpus import Corpus
from train.preparation import SHIPPED_TEXT
from train.recipe import Recipe
from train.recipe_files import Table, check, overlay, read_table

# The work at an effort of 1, in tokens times the model's weights. It is counted, and not timed, so that a run is
# repeatable and can be resumed.
WORK = 1.4e13
MAX_EPOCHS = 3
# A model with more weights adapts only its decoder. That costs less for each pair, and so it reads more of them.
LARGE_MODEL, DECODER_ONLY_COST = 150 * 10**6, 0.5
# The lengths of the documents that the pairs are put in, in turn. A sentence with context costs nearly twice as
# much, but without any the model would learn to write in the team's way only where it has none.
DOCUMENT_LENGTHS = (1, 1, 2)
# Everyday passages that need their context. Rehearsing them keeps a model from forgetting either.
REHEARSED, REHEARSED_LANGUAGES, REHEARSED_SHARE = ("things-1.tsv", "people.tsv"), {"de", "en"}, 0.1
# Training makes a small model forget other text. Keeping only this share of what it learnt keeps most of the gain, and
# undoes much of that (Wortsman et al. 2022).
SHARE, FIREFOX_SHARE = 0.7, 0.5
VALIDATED_PAIRS, SAVES = 16, 10

Document = Sequence[tuple[str, str]]


class Plan(NamedTuple):
    recipe: Recipe
    learnt: list[Entry]
    skipped: Counter[str]
    unread: int  # the pairs that a higher effort would reach


def plan_training(
    split: Split,
    base: Checkpoint,
    base_name: str,
    languages: tuple[str, str],
    folder: Path,
    effort: float,
    hardware: Hardware,
) -> Plan:
    """Writes the corpora and the lexicon into `folder`, and returns the recipe `adapter` as it is set up for them."""
    weights = sum(weight.numel() for weight in base.model.parameters())
    decoder_only = weights > LARGE_MODEL
    affordable = effort * WORK / weights / (DECODER_ONLY_COST if decoder_only else 1)  # tokens
    learnt, tokens, skipped = _learnable(split.training, base, affordable)
    epochs = max(1, min(MAX_EPOCHS, math.floor(affordable / tokens)))

    _write([*_documents(sorted(learnt)), *_rehearsed(languages, len(learnt))], languages, folder / "train.jsonl")
    _write([[entry[1:]] for entry in split.held_out[:VALIDATED_PAIRS]], languages, folder / "valid.jsonl")
    data: Table = {"folder": folder, "train": "train.jsonl", "valid": "valid.jsonl"}
    data |= {"source_lang": languages[0], "target_lang": languages[1], "max_tokens": base.manifest.max_tokens}
    if LEXICON in base.subwords.files:  # it learns from all the pairs, since that costs next to nothing
        lexicon = lexicon_with(split.training, base.subwords, *map(profile, languages))
        (folder / LEXICON).write_text(lexicon, encoding="utf-8")
        data["lexicon"] = LEXICON

    table = read_table("adapter")
    steps = math.ceil(epochs * len(learnt) / table["training"]["batch_sentences"])  # at least
    training = {
        "max_epochs": epochs,
        "max_steps": 0,
        "validate_every": 10**9,  # only at the end
        "save_every": math.ceil(steps / SAVES),
        "tensorboard": False,
        "threads": hardware.threads or 0,
        "device": hardware.device.partition(":")[0],
    }
    share = 1 if decoder_only else FIREFOX_SHARE if base.manifest.model.decoder_layer == "ssru" else SHARE
    adapters = {"model": base_name, "decoder_only": decoder_only, "adapter_share": share}
    own = {"output": folder, "data": data, "base": adapters}
    recipe = check(Recipe, overlay(table, own | {"training": training}), "adapter")
    unread = split.unsampled + len(split.training) - len(learnt) - skipped.total()
    return Plan(recipe, learnt, split.skipped + skipped, unread)


def _learnable(entries: Sequence[Entry], base: Checkpoint, affordable: float) -> tuple[list[Entry], int, Counter[str]]:
    """The first pairs that fit the model and the budget, their tokens, and the counts of those that do not fit."""
    subwords, manifest = base.subwords, base.manifest
    prompt = len(subwords.source.spell(manifest.directions[0].prompt))
    missing_capitals = dict.fromkeys(map(ord, manifest.habits.missing_capitals))
    learnt, tokens, skipped = [], 0, Counter[str]()
    for entry in entries:
        if tokens >= affordable:
            break
        lengths = len(subwords.source.encode(entry.source)), len(subwords.target.encode(entry.target))
        if not all(0 < length < manifest.max_tokens for length in lengths):
            skipped["too long"] += 1
        elif subwords.target.unknown in subwords.target.spell(entry.target.translate(missing_capitals)):
            skipped["with characters that the model cannot write"] += 1
        else:
            learnt.append(entry)
            tokens += prompt + sum(lengths)
    if not learnt:
        raise InputError(f"This model can learn none of the pairs ({in_words(skipped)}). Name another --model.")
    return learnt, tokens, skipped


def _documents(entries: Sequence[Entry]) -> Iterator[Document]:
    remaining = iter(entries)
    for length in cycle(DOCUMENT_LENGTHS):
        if not (document := [entry[1:] for entry in islice(remaining, length)]):
            return
        yield document


def _rehearsed(languages: tuple[str, str], pairs: int) -> list[Document]:
    if set(languages) != REHEARSED_LANGUAGES:
        return []
    passages = [own for name in REHEARSED for own in Corpus(str(SHIPPED_TEXT / name), *languages).documents()]
    # They are colloquial, and their contractions would spread to a model's formal sentences.
    passages = [passage for passage in passages if not any("'" in pair.target for pair in passage)]
    count = min(len(passages), round(REHEARSED_SHARE * pairs / 2))  # a passage has about two sentences
    return [[pair[1:] for pair in passage] for passage in Random(0).sample(passages, count)]


def _write(documents: Iterable[Document], languages: tuple[str, str], path: Path) -> None:
    rows = (dict(zip(languages, zip(*document, strict=True), strict=True)) for document in documents)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
