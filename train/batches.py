"""Grouping sentences of similar length, each with its own context, into padded tensors."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from nmt.context.windows import OFFSETS
from nmt.decoding.inputs import ContextBuilder
from nmt.decoding.kv_cache import pad
from nmt.errors import InputError
from nmt.model.architectures import Tokens
from nmt.runtime.graphs import Array
from train.encoded import EncodedCorpus
from train.probes import Probe
from train.recipe import Training

LENGTH_STEP = 1.2  # lengths within this factor count as alike, and are ordered by their contexts' lengths


class Batch(NamedTuple):
    source: Tokens
    context: Tokens
    target: Tokens  # with any forced prefix
    forced: torch.Tensor  # [B], the length of that prefix
    focus: torch.Tensor  # [B, T], the target's tokens that need the context
    alone: Tokens  # the source as a model without context reads it

    def parts(self, max_tokens: int) -> list["Batch"]:
        """Short sentences come many to a batch, and their contexts can be long. This bounds the memory."""
        rows = max(1, max_tokens // max(tokens.ids.shape[1] for tokens in (self.source, self.context, self.target)))
        edges = np.linspace(0, len(self.forced), 1 - (-len(self.forced) // rows), dtype=int).tolist()
        return [self.rows(slice(*both)) for both in pairwise(edges)]

    def rows(self, chosen: slice) -> "Batch":
        source, context, target, alone = (
            Tokens(tokens.ids[chosen], tokens.lengths[chosen])
            for tokens in (self.source, self.context, self.target, self.alone)
        )
        return Batch(source, context, target, self.forced[chosen], self.focus[chosen], alone)


class Batches:
    """A batch depends only on the seed, the epoch and its place, which is what lets a run resume exactly."""

    def __init__(
        self, corpus: EncodedCorpus, builder: ContextBuilder, config: Training, seed: int, teaches_hints: bool = False
    ) -> None:
        """With `teaches_hints`, the base has not learnt to read hints, and so gets its source without them."""
        self._teaches_hints = teaches_hints
        self.corpus, self.builder, self.config, self.seed = corpus, builder, config, seed
        probe = builder.config.probe
        self._probe = Probe(probe, builder, corpus.look_up, len(corpus)) if probe else None
        self._sizes = np.maximum(corpus.lengths("source"), corpus.lengths("target")) + 1
        self.usable = corpus.learnt[self._sizes[corpus.learnt] <= builder.max_tokens]
        if not len(self.usable):
            raise InputError(f"No pair is within data.max_tokens ({builder.max_tokens}); raise it.")

    def plan(self, epoch: int) -> list[Array]:
        """The pairs of each batch, by their places in the corpus. Every epoch has as many batches."""
        random = np.random.default_rng([self.seed, epoch])
        neighbours = self.corpus.lengths(self.builder.config.side)
        # An estimate that overlooks document boundaries; it only decides which pairs are padded together.
        context = sum(np.roll(neighbours, -offset) for offset in OFFSETS[self.builder.config.window])
        if self.corpus.drawn:  # where a document is one example
            context = np.add.reduceat(neighbours, self.corpus.boundaries[:-1]).repeat(np.diff(self.corpus.boundaries))
            context -= neighbours
        jittered = ((context + np.ones(len(neighbours))) * random.uniform(0.8, 1.2, len(neighbours)))[self.usable]
        classes = np.floor(np.log(self._sizes[self.usable]) / np.log(LENGTH_STEP))
        batches = []
        for length_class in np.unique(classes):
            alike = classes == length_class
            members = self.usable[alike][np.argsort(jittered[alike])]
            by_tokens = self.config.batch_tokens and max(1, self.config.batch_tokens // self._sizes[members].max())
            size = min(limit for limit in (by_tokens, self.config.batch_sentences) if limit)
            batches += np.array_split(members, -(-len(members) // size))
        return [batches[i] for i in random.permutation(len(batches))]

    def load(self, members: Array, epoch: int, device: torch.device) -> Batch:
        random = Random(f"{self.seed}/{epoch}/{members[0]}")
        corpus, inputs, targets, focus, alone = self.corpus, [], [], [], []
        for index in members.tolist():
            source = corpus.look_up("source", index)
            if self._probe:
                context = self._probe(source, random)
            else:
                context = self.builder.config.gather(index, corpus.document_of(index), corpus.look_up)
            inputs.append(given := self.builder.build(source.ids, context))
            targets.append([*given.prefix, *corpus.look_up("target", index).ids, self.builder.subwords.target.eos])
            focus.append([*[False] * len(given.prefix), *corpus.focus(index)])
            alone.append([*self.builder.prompt, *self._for_base(source.ids), self.builder.subwords.source.eos])
        marks = [own + [False] * (len(target) - len(own)) for own, target in zip(focus, targets, strict=True)]
        return Batch(
            _tokens([given.source for given in inputs], device),
            _tokens([given.context for given in inputs], device),
            _tokens(targets, device),
            torch.tensor([len(given.prefix) for given in inputs], device=device),
            _tokens(marks, device).ids.bool(),
            _tokens(alone, device),
        )

    def _for_base(self, ids: list[int]) -> list[int]:
        vocabulary = self.builder.subwords.source
        return vocabulary.spell(vocabulary.without_hints(vocabulary.decode(ids))) if self._teaches_hints else ids


def _tokens(rows: Sequence[Sequence[int]], device: torch.device) -> Tokens:
    return Tokens(*(torch.from_numpy(array).to(device) for array in pad(rows)))
