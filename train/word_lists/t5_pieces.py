"""Makes the list of the pieces that t5-small needs for German. The rest are English, French or Romanian.

python -m train.word_lists.t5_pieces sentences/*.tsv.gz

The sentences lack many German words. So a linear model learns from them which embeddings are German, and judges
every piece. The list also has each piece without a letter, for numbers and symbols.
"""

import sys
from pathlib import Path

import numpy as np

from nmt.checkpoints.catalogue import CATALOGUE
from nmt.checkpoints.checkpoint import load_checkpoint
from train.word_lists.sources import CREDIT, read_pairs

GERMAN_PIECES, MIN_COUNT, RIDGE = 12_500, 3, 0.1


def main() -> None:
    entry = CATALOGUE["en-de-sentence"]
    checkpoint = load_checkpoint(entry.location)
    vocabulary = checkpoint.subwords.target
    table = checkpoint.model.embedding.table.weight.detach().numpy()[: len(vocabulary)]
    written = [i for path in sys.argv[1:] for german, _ in read_pairs(Path(path)) for i in vocabulary.spell(german)]
    seen = np.bincount(written, minlength=len(table)) >= MIN_COUNT

    features = np.hstack([table / np.linalg.norm(table, axis=1, keepdims=True), np.ones((len(table), 1))])
    weights = np.linalg.solve(features.T @ features + RIDGE * np.eye(features.shape[1]), features.T @ seen)
    german = np.argsort(-(features @ weights + seen))[:GERMAN_PIECES].tolist()
    letterless = [i for i in vocabulary.words if not any(map(str.isalpha, vocabulary.decode([i])))]
    assert entry.pieces
    entry.pieces.write_text(CREDIT.format("t5_pieces") + " ".join(map(str, sorted({*german, *letterless}))) + "\n")


if __name__ == "__main__":
    main()
