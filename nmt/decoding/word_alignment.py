"""Evidence that a word of a translation came from a stretch of its source."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from nmt.decoding.search import Scores

VOTE = 2.5  # in nats, for a word whose tokens all attend to the stretch, and against one whose tokens do not
CONTRAST = 2.5  # nats of evidence for each unit of the contrast


def by_attention(
    alignment: Sequence[int], inside: Sequence[bool | None], word_ends: Sequence[int]
) -> list[float] | None:
    """From an alignment head. None if it links no word to the stretch.

    `alignment` has the source token that each output token attends to, `inside` says whether each source token is in
    the stretch (None for one without text), and `word_ends` counts the output tokens up to the end of each word.
    """
    votes = [{True: VOTE, False: -VOTE, None: 0.0}[inside[place]] for place in alignment]
    evidence = [fmean(votes[start:end] or [0.0]) for start, end in pairwise([0, *word_ends])]
    return evidence if max(evidence) > 0 else None


def by_contrast(only: Scores, without: Scores, word_ends: Sequence[int]) -> list[float]:
    """From scoring the translation twice: given only the stretch, and given the sentence without it.

    A word that is likelier in the first case came from the stretch. This needs no attention weights, so it works for
    every architecture on every runtime. The contrast is between the logarithms of the two surprisals, because a word
    that is certain in one case says more than one that is only less unlikely.
    """

    def doubt(scores: Scores, start: int, end: int) -> float:
        return math.log1p(max(0.0, -sum(scores.log_probs[start:end])))

    return [CONTRAST * (doubt(without, a, b) - doubt(only, a, b)) for a, b in pairwise([0, *word_ends])]
