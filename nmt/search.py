"""Batched beam search. It sees the model only as "encode, then step"."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from nmt.config import Config
from nmt.runtime.decoding import Decoding

MAX_BEAM_SIZE = 16
MAX_LENGTH_PENALTY = 4.0


class SearchOptions(Config):
    beam_size: int = Field(4, ge=1, le=MAX_BEAM_SIZE)
    length_penalty: float = Field(0.6, ge=0, le=MAX_LENGTH_PENALTY)
    length_formula: Literal["gnmt", "plain"] = "gnmt"

    def divisor(self, length: int) -> float:
        """What a hypothesis's log-probability is divided by; `length` counts its EOS."""
        return float(((5 + length) / 6 if self.length_formula == "gnmt" else length) ** self.length_penalty)


class Hypothesis(NamedTuple):
    tokens: list[int]  # after the forced beginning, without EOS
    score: float
    cut: bool  # it was ended at the length limit
    confidence: float = 0.0  # the mean log-probability of a token
    log_probs: Sequence[float] = ()  # of each of `tokens`


def beam_search(
    decoding: Decoding,
    beginnings: Sequence[list[int]],
    limits: Sequence[int],
    eos: int,
    options: SearchOptions,
    avoided: Sequence[Sequence[int]] = (),
) -> list[Hypothesis]:
    """The best continuation, of 1 to `limit` tokens, of each beginning: the start token and any forced prefix.

    `avoided` gives each sentence tokens that its continuation may not begin with.
    A sentence is done when no open beam scores higher, at its present length, than the best finished one.
    """
    if any(len(beginning) > 1 for beginning in beginnings):
        decoding.feed(beginnings)
    beam = options.beam_size
    top = beam + 1 + max(map(len, avoided), default=0)  # one of a beam's candidates may be EOS
    best = [Hypothesis([], -np.inf, True)] * len(beginnings)

    # Row r of each of these belongs to sentence sentences[r].
    sentences = np.arange(len(beginnings))
    tokens = np.array([beginning[-1:] for beginning in beginnings], np.int64)  # [B, N]
    parents, totals = np.zeros_like(tokens), np.zeros(tokens.shape)
    written = np.zeros((*tokens.shape, 0), np.int64)  # [B, N, length]
    running = np.zeros((*tokens.shape, 1))  # [B, N, 1 + length], the total after each token

    while len(sentences):
        ranked = decoding.step(tokens, parents, eos, top)
        rows, length = np.arange(len(sentences))[:, None], written.shape[2]
        candidates = (totals[..., None] + ranked.log_probs).reshape(len(rows), -1)
        ids = ranked.ids.reshape(len(rows), -1)
        for row, unwanted in enumerate(avoided if length == 0 else ()):
            candidates[row, np.isin(ids[row], unwanted)] = -np.inf
        order = np.argsort(-candidates, axis=1, kind="stable")
        is_eos = ids[rows, order] == eos

        at_limit = np.asarray(limits)[sentences] <= length
        may_end = np.zeros(totals.shape, bool) | at_limit[:, None]
        ending_rows, ranks = np.nonzero(is_eos[:, :beam] & (length > 0))
        may_end[ending_rows, order[ending_rows, ranks] // top] = True
        scores = np.where(may_end, totals + ranked.wanted, -np.inf) / options.divisor(length + 1)
        for row in np.flatnonzero(may_end.any(1)).tolist():
            ender = scores[row].argmax()
            if scores[row, ender] > best[sentences[row]].score:
                cut = bool(at_limit[row] and ranked.ids[row, ender, 0] != eos)
                score = float(scores[row, ender])
                confidence = score * options.divisor(length + 1) / (length + 1)
                log_probs = np.diff(running[row, ender]).tolist()
                best[sentences[row]] = Hypothesis(written[row, ender].tolist(), score, cut, confidence, log_probs)

        chosen = order[rows, np.argsort(is_eos, axis=1, kind="stable")[:, :beam]]
        tokens, parents, totals = ids[rows, chosen], chosen // top, candidates[rows, chosen]
        written = np.concatenate([written[rows, parents], tokens[..., None]], 2)
        running = np.concatenate([running[rows, parents], totals[..., None]], 2)

        to_beat = np.array([best[sentence].score for sentence in sentences])
        done = at_limit | (totals[:, 0] / options.divisor(length + 1) <= to_beat)
        if done.any():
            kept = decoding.drop(done)
            sentences, tokens, parents = sentences[kept], tokens[kept], parents[kept]
            totals, written, running = totals[kept], written[kept], running[kept]
    return best


def forced_log_probs(
    decoding: Decoding, beginnings: Sequence[list[int]], continuations: Sequence[list[int]]
) -> list[list[float]]:
    """The log-probability of each token of each continuation."""
    pairs = list(zip(beginnings, continuations, strict=True))
    log_probs = decoding.feed([beginning + rest for beginning, rest in pairs])
    return [row[len(a) - 1 :][: len(b)].tolist() for row, (a, b) in zip(log_probs, pairs, strict=True)]
