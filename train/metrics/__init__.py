"""Metrics of text against text: s-BLEU, d-BLEU, chrF, their significance, and APT."""

from train.metrics.overlap import corpus_bleu
from train.metrics.pronouns import apt_obstacle
from train.metrics.references import References
from train.metrics.report import score_systems

__all__ = ["References", "apt_obstacle", "corpus_bleu", "score_systems"]
