"""Word alignment by IBM Model 1, with a preference for the diagonal as in fast_align (Dyer et al. 2013)."""

from collections.abc import Hashable, Sequence
from itertools import islice

import numpy as np

# The first iterations ignore places. Otherwise words that the two languages order differently never find each other.
ITERATIONS, PLAIN_ITERATIONS = 7, 3
DIAGONAL_TENSION = 2.0
# Added to each count of a source token. Without it, a rare token explains every word of its sentence (Moore 2004).
SMOOTHING = 2.0

Sentences = Sequence[Sequence[Hashable]]


def align(sources: Sentences, targets: Sentences) -> list[list[int]]:
    """For each token of each target, the place of the source token that explains it best. No source may be empty."""
    source_ids, target_ids = _numbered(sources), _numbered(targets)
    source_lengths, target_lengths = (np.array([len(tokens) for tokens in side]) for side in (sources, targets))
    # A cell is a target token with one of its sentence's source tokens. The cells of a target token are adjacent.
    sentence = np.repeat(np.arange(len(targets)), target_lengths)  # of each target token
    widths = source_lengths[sentence]
    starts, token = np.cumsum(widths) - widths, np.repeat(np.arange(len(widths)), widths)
    place = np.arange(len(token)) - starts[token]
    source = source_ids[(np.cumsum(source_lengths) - source_lengths)[sentence][token] + place]
    along = np.arange(len(sentence)) - (np.cumsum(target_lengths) - target_lengths)[sentence]
    distance = np.abs((place + 0.5) / widths[token] - ((along + 0.5) / target_lengths[sentence])[token])
    diagonal, scores = np.exp(-DIAGONAL_TENSION * distance), np.ones(len(token))

    _, link = np.unique(source * len(target_ids) + target_ids[token], return_inverse=True)
    for iteration in range(ITERATIONS):
        posterior = scores / np.add.reduceat(scores, starts)[token]
        scores = np.bincount(link, posterior)[link] / (np.bincount(source, posterior)[source] + SMOOTHING)
        if iteration >= PLAIN_ITERATIONS:
            scores *= diagonal
    is_best = scores == np.maximum.reduceat(scores, starts)[token]
    best = iter(np.maximum.reduceat(place * is_best, starts).tolist())
    return [list(islice(best, len(tokens))) for tokens in targets]


def _numbered(sentences: Sentences) -> np.typing.NDArray[np.int64]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(token, len(numbers)) for tokens in sentences for token in tokens], np.int64)
