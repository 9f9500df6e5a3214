"""Links source pronouns to the words of a translation, with NLTK's IBM Model 1."""

import math
from collections import Counter

from train.metrics.apt import AlignedSentence
from train.metrics.tagger import TaggedSentence

ITERATIONS = 5
# Alignment costs the product of two lengths. Training reads this many tokens of a sentence, and a pronoun is
# looked for this far on either side of its expected place.
REACH_TOKENS = 100
# Model 1 lets a rare word explain everything near it. Weighting by a word's count undoes that, as in Bayes'
# rule; the power keeps articles from taking over instead.
COUNT_POWER = 0.75
# Model 1 ignores word order. As in fast_align, a link decays with its distance from the diagonal, here gently
# because German and English order their pronouns differently.
DIAGONAL_TENSION = 2.0


class PronounAligner:
    """Learns from the source and the reference alone, so no system's output sways any system's links."""

    def __init__(self, sources: list[TaggedSentence], references: list[list[str]]) -> None:
        from nltk.translate import AlignedSent, IBMModel1

        pairs = [
            AlignedSent(source.tokens[:REACH_TOKENS], reference[:REACH_TOKENS])
            for source, reference in zip(sources, references, strict=True)
        ]
        table = IBMModel1(pairs, ITERATIONS).translation_table  # [source][target] = p(source | target)
        seen = Counter(word for pair in pairs for word in pair.mots)
        pronouns = {source.tokens[position] for source in sources for position in source.pronouns}
        # A word is a candidate only if it explains the pronoun as well as the empty word, None, does.
        self._candidates: dict[str, dict[str, float]] = {
            pronoun: {
                word: probability * seen[word] ** COUNT_POWER
                for word, probability in table[pronoun].items()
                if word is not None and probability >= table[pronoun].get(None, 0.0)
            }
            for pronoun in pronouns
        }

    def align(self, source: TaggedSentence, translation: list[str]) -> AlignedSentence:
        """Links each pronoun to one word at most."""
        links = []
        for i in source.pronouns:
            candidates = self._candidates[source.tokens[i]]
            place = (i + 0.5) / len(source.tokens)
            centre = int(place * len(translation))
            scores = {
                j: candidates[translation[j]] * math.exp(-DIAGONAL_TENSION * abs(place - (j + 0.5) / len(translation)))
                for j in range(max(centre - REACH_TOKENS, 0), min(centre + REACH_TOKENS, len(translation)))
                if translation[j] in candidates
            }
            if scores:
                links.append((i, max(scores, key=scores.__getitem__)))
        return AlignedSentence(translation, links)
