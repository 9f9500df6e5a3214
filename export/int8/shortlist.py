"""The shortlist of an int8 export.

The ids that every sentence may use share one product for the whole batch, which is several times cheaper than a
sentence's own. They are stored as the candidates of EOS, which ends every source.
"""

from pathlib import Path

import numpy as np

from nmt.checkpoints.families import firefox_shortlist
from nmt.checkpoints.subwords import SHORTLIST, Subwords

COMMON_SHARE = 0.1  # of the vocabulary; it holds about two thirds of a sentence's list


def with_common_ids(subwords: Subwords, pieces: Path | None) -> Subwords:
    """A model's own shortlist gains the ids that it lists most often. One without a list gets any `pieces` as such."""
    if content := subwords.files.get(SHORTLIST):
        sources, targets = firefox_shortlist.links(content)
        # SentencePiece numbers its pieces by frequency, so Zipf's law estimates how often each occurs.
        listed = np.bincount(targets, 1 / (sources + 100))
        common = np.argsort(-listed, kind="stable")[: int(COMMON_SHARE * len(subwords.target))].tolist()
    elif pieces:
        content, common = firefox_shortlist.empty(len(subwords.source)), np.loadtxt(pieces, int).tolist()
    else:
        return subwords
    extended = firefox_shortlist.extended(content, [(subwords.source.eos, target) for target in common])
    return Subwords({**subwords.files, SHORTLIST: extended})
