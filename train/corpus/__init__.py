"""Document-level parallel corpora, read as one stream of sentence pairs whatever their format."""

from nmt.bilingual.files import read_lines
from train.corpus.corpus import Corpus, Pair

__all__ = ["Corpus", "Pair", "read_lines"]
