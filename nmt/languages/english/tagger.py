"""Telling an English verb from a noun of the same spelling, by logistic regression on the words around it.

`train/word_lists/english.py` makes the two tables.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

CLASSES, WEIGHTS = (Path(__file__).with_name(name) for name in ("word_classes.tsv", "verb_weights.tsv"))
REACH = 10  # tokens on each side of the word
TOKEN = re.compile(r"\w+(?=n't)|n't|'\w+|\w+|\S")
# Nouns, verbs in the base form, with -s, in the past, participles, gerunds, adjectives and adverbs. A word of any other
# class is known by its spelling.
OPEN_CLASSES = "NVZDPGJR"
_AUXILIARIES = {"is", "are", "was", "were", "has", "have", "had", "do", "does", "did", "'s", "'re", "'m", "am"}
_MODALS = {"will", "would", "can", "cannot", "ca", "wo", "could", "may", "might", "must", "shall", "should", "'ll"}
_CLAUSE_EDGES = {*",;:.!?()", "that", "which", "who", "if", "when", "because", "but", "while", "unless", "before"}


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower().replace("’", "'"))


@cache
def word_classes() -> dict[str, str]:
    """Each word's usual classes, as one or two letters, the more frequent first."""
    rows = (line.split("\t") for line in _lines(CLASSES))
    return {word: classes for classes, listed in rows for word in listed.split()}


def verb_score(before: Sequence[str], word: str, after: Sequence[str]) -> float:
    """The log-odds that the word is a verb."""
    weights, classes = _weights(), word_classes()
    return sum(weights.get(name, 0.0) for name in features(before, word, after, classes, classes.get(word, "")))


def features(before: Sequence[str], word: str, after: Sequence[str], classes: Mapping[str, str], own: str) -> list[str]:
    """`own` holds the word's own classes. It is empty for a word that the table lacks."""
    left = [word_class(token, classes) for token in reversed(before[-REACH:])]
    right = [word_class(token, classes) for token in after[:REACH]]
    (l1, l2, l3, *_), (r1, r2, *_) = [*left, "^", "^", "^"], [*right, "$", "$"]
    form, verbs = _ending(word), f"{_has_verb(left):d}{_has_verb(right):d}"
    return [
        f"own {own}",
        f"l1 {l1}",
        f"r1 {r1}",
        f"l1 word {before[-1] if before else ''}",
        f"l1 {l1} {form}",
        f"r1 {r1} {form}",
        f"l2 {l2}",
        f"r2 {r2}",
        f"l2 l1 {l2} {l1}",
        f"l3 l2 l1 {l3[0]} {l2[0]} {l1[0]}",
        f"r1 r2 {r1} {r2}",
        f"l1 r1 {l1} {r1}",
        f"verbs {verbs} {form} {l1[0]}",
        f"verbs {verbs} {form} {l1[0]} {r1[0]}",
        f"agreement {form} {l1} {own[:1]}",
        f"sentence {after[-1:] in (['.'], ['!']) or len(after) >= REACH:d} {verbs} {l1[0]}",
    ]


def word_class(token: str, classes: Mapping[str, str]) -> str:
    if token in _MODALS:
        return "M"
    if token[0].isdigit() or not token.isprintable():  # a placeholder mostly stands for a number or a name
        return "0"
    found = classes.get(token, "?")
    if found == "-" or token in _AUXILIARIES or not token[0].isalpha():
        return token
    return found + (_ending(token) if found[0] in "N?" else "")


def _ending(word: str) -> str:
    return next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end) and not word.endswith("ss")), "")


def _has_verb(classes: Sequence[str]) -> bool:
    """Whether the clause has a finite verb among these words, which lead away from the one in question."""
    for found in classes:
        if found in _CLAUSE_EDGES:
            break
        if found in _AUXILIARIES or found[0] in "MVZD":
            return True
    return False


@cache
def _weights() -> dict[str, float]:
    return {name: float(weight) for name, weight in (line.split("\t") for line in _lines(WEIGHTS))}


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
