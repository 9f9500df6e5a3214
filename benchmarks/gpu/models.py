"""Models of the three families that need no download: with random weights, or trained on generated documents."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import torch
from torch.nn import functional

from nmt.checkpoints.checkpoint import Checkpoint
from nmt.checkpoints.families import firefox_shortlist
from nmt.checkpoints.manifest import Direction, Manifest
from nmt.checkpoints.subwords import SHORTLIST, Subwords
from nmt.context.windows import ContextConfig
from nmt.decoding.kv_cache import pad
from nmt.model.architectures import Tokens, build_model
from nmt.model.config import ModelConfig
from train import toy
from train.corpus import Pair
from train.recipe import SubwordTraining
from train.subword_training import train_subwords

MARIAN: dict[str, Any] = {"norm_position": "post", "output_bias": True}
FAMILIES: dict[str, dict[str, Any]] = {
    "Marian": MARIAN,
    "T5": {
        "norm": "rms",
        "positions": "relative",
        "bias": False,
        "scale_attention": False,
        "overflows_fp16": True,
    },
    "Firefox": MARIAN
    | {"decoder_layer": "ssru", "positions": "sinusoidal_t2t", "zero_start": True, "alignment_head": True},
}


def passages(count: int, seed: int) -> list[tuple[str, str]]:
    """One to three generated sentences each, in English and German."""
    random = Random(seed)
    chosen = (toy.document(random)[: random.randint(1, 3)] for _ in range(count))
    return [(" ".join(en for en, _ in pairs), " ".join(de for _, de in pairs)) for pairs in chosen]


@cache
def _subwords(*, shortlist: bool) -> Subwords:
    pairs = [Pair(number, *pair) for number, pair in enumerate(passages(1000, 0))]
    subwords = train_subwords(pairs, SubwordTraining(size=600), encoder_reads_target=False)
    if not shortlist:
        return subwords
    encode = subwords.source.encode
    links = {(a, b) for pair in pairs for a in encode(pair.source) for b in encode(pair.target)}
    empty = firefox_shortlist.empty(len(subwords.source), frequent=8)
    return Subwords(subwords.files | {SHORTLIST: firefox_shortlist.extended(empty, links)})


def random_model(**settings: Any) -> Checkpoint:
    subwords = _subwords(shortlist=settings.get("decoder_layer") == "ssru")
    config = ModelConfig(**{"vocab_size": len(subwords.target), "start_id": 2, "dropout": 0.0} | settings)
    context = ContextConfig(window="prev2-src" if config.architecture == "cascade" else None)
    direction = Direction(source_lang="en", target_lang="de")
    torch.manual_seed(0)
    manifest = Manifest(model=config, context=context, directions=(direction,), max_tokens=140)
    return Checkpoint(build_model(config).eval(), manifest, subwords)


def trained_model(family: str, steps: int, device: str) -> Checkpoint:
    """A trained model ends its sentences and is sure of its words, so that rounding decides few of them."""
    size = {"width": 64, "heads": 2, "feed_forward_width": 128, "encoder_layers": 2, "decoder_layers": 2}
    checkpoint = random_model(**FAMILIES[family], **size)
    model, vocabulary = checkpoint.model.to(device).train(), checkpoint.subwords.source
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)

    def tokens(texts: Sequence[str]) -> Tokens:
        padded = pad([[*vocabulary.encode(text), vocabulary.eos] for text in texts])
        return Tokens(*(torch.from_numpy(array).to(device) for array in padded))

    for step in range(steps):
        source, target = map(tokens, zip(*passages(48, step + 1), strict=True))
        logits = model(source, source, target)[0].logits()
        optimizer.zero_grad()
        loss = functional.cross_entropy(logits.flatten(0, 1), target.ids.flatten(), ignore_index=0, label_smoothing=0.1)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = 3e-3 * min(1, (step + 1) / 30, 2 * (1 - step / steps))
        optimizer.step()
    optimizer.zero_grad()
    model.cpu().eval()
    return checkpoint
