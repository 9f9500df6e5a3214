"""Makes the tables that tell an English verb from a noun. spaCy's `en_core_web_sm` (MIT) labels the sentences.

python -m train.word_lists.english sentences/*.tsv.gz
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from nmt.languages.english import tagger
from train.word_lists.sources import CREDIT, read_pairs

SENTENCES_PER_FILE = 45_000  # the longest ones
MIN_COUNT, MIN_SHARE = 2, 0.04  # of a word, and of its second class
MIN_CLOSED_COUNT = 30  # a rarer word is no function word
EPOCHS, RATE, DECAY = 4, 0.25, 0.002
MIN_WEIGHT = 0.25
# A glossary's words are mostly rare ones, so the word's own classes are often hidden in training.
UNKNOWN_SHARE = 0.5
CLASSES = {"NN": "N", "VB": "V", "VBP": "V", "VBZ": "Z", "VBD": "D", "VBN": "P", "VBG": "G", "JJ": "J", "RB": "R"}

Sentence = list[tuple[str, str]]  # tokens and their classes


def tagged(sentences: Sequence[str]) -> Iterator[Sentence]:
    import spacy

    for document in spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"]).pipe(sentences, batch_size=64):
        classes = ((token, CLASSES.get(token.tag_) or CLASSES.get(token.tag_[:2], "-")) for token in document)
        yield [(word, found) for token, found in classes for word in tagger.tokens(token.text)]


def word_classes(sentences: Sequence[Sentence]) -> dict[str, str]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, found in sentence:
            counts[word][found] += 1
    classes = {}
    for word, seen in counts.items():
        usual = "".join(found for found, count in seen.most_common(2) if count >= MIN_SHARE * seen.total())
        if usual[0] == "-" or word in ("not", "please", "also", "then"):
            usual = "-" * (seen.total() >= MIN_CLOSED_COUNT)
        if usual and word.isalpha() and seen.total() >= MIN_COUNT:
            classes[word] = usual.rstrip("-") or usual
    return classes


def examples(sentences: Sequence[Sentence], classes: Mapping[str, str]) -> Iterator[tuple[list[str], bool]]:
    """Nouns, and the forms of verbs that a noun can share. A word that is never both is used less often."""
    random = Random(0)
    for sentence in sentences:
        words = [word for word, _ in sentence]
        for place, (word, found) in enumerate(sentence):
            own = classes.get(word, "")
            is_content = word.isalpha() and tagger.word_class(word, classes)[0] in tagger.OPEN_CLASSES + "?"
            is_ambiguous = "N" in own and len(own) > 1
            if found in "NVZG" and is_content and (is_ambiguous or random.random() < 0.6):
                shown = "" if random.random() < UNKNOWN_SHARE else own
                # A word that the sentences have in only one class may well have another elsewhere.
                shown = shown if is_ambiguous else ""
                yield tagger.features(words[:place], word, words[place + 1 :], classes, shown), found != "N"


def fitted(data: list[tuple[list[str], bool]]) -> dict[str, float]:
    """Logistic regression by AdaGrad."""
    weights: defaultdict[str, float] = defaultdict(float)
    squares: defaultdict[str, float] = defaultdict(lambda: 1.0)
    for epoch in range(EPOCHS):
        Random(epoch).shuffle(data)
        for names, is_verb in data:
            error = is_verb - 1 / (1 + math.exp(-sum(weights[name] for name in names)))
            for name in names if abs(error) > 0.01 else ():
                squares[name] += error**2
                weights[name] += RATE * (error - DECAY * weights[name]) / math.sqrt(squares[name])
    return {name: weight for name, weight in weights.items() if abs(weight) >= MIN_WEIGHT}


def write_tables(sentences: Sequence[Sentence]) -> None:
    classes, credit = word_classes(sentences), CREDIT.format("english")
    by_class = defaultdict(list)
    for word, found in sorted(classes.items()):
        by_class[found].append(word)
    lines = (f"{found}\t{' '.join(words)}\n" for found, words in sorted(by_class.items()))
    tagger.CLASSES.write_text(credit + "".join(lines), encoding="utf-8")
    weights = sorted(fitted(list(examples(sentences, classes))).items())
    tagger.WEIGHTS.write_text(credit + "".join(f"{name}\t{weight:.1f}\n" for name, weight in weights), encoding="utf-8")


def chosen_sentences(paths: Sequence[str]) -> Iterator[str]:
    """Whole sentences only, because spaCy takes most verbs in a label for nouns."""
    for path in sorted(paths):
        whole = {english for _, english in read_pairs(Path(path)) if english.endswith((".", "?", "!"))}
        yield from sorted(whole, key=lambda sentence: (-len(sentence), sentence))[:SENTENCES_PER_FILE]


if __name__ == "__main__":
    write_tables(list(tagged(list(chosen_sentences(sys.argv[1:])))))
