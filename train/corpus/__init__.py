"""Document-level parallel corpora, read as one stream of sentence pairs whatever their format."""

from train.corpus.corpus import Corpus, Pair
from train.corpus.files import read_lines

__all__ = ["Corpus", "Pair", "read_lines"]
