"""Cutting German text into clauses, by its punctuation and its conjunctions alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from nmt.languages.german import verbs
from nmt.languages.german.verbs import Person
from nmt.languages.profile import words

LONGEST_SENTENCE = 150  # tokens; the work on a sentence grows with the square of its length
ACCUSATIVE_PREPOSITIONS = words("an auf durch für gegen ohne über um")
DATIVE_PREPOSITIONS = words("aus außer bei gegenüber hinter in mit nach neben unter von vor zu zwischen")
PREPOSITIONS = ACCUSATIVE_PREPOSITIONS | DATIVE_PREPOSITIONS
SUBJECTS = words("ich er wir man")  # these pronouns can be nothing else
_COORDINATORS = words("und oder aber sondern bzw beziehungsweise sowie")
_QUESTION_WORD = regex.compile(
    r"w(?:er|e[mn]|essen|as|ann|arum|ie(?:so|viele?)?|es(?:halb|wegen)|elche[mnrs]?)"
    r"|wo(?:bei|durch|für|gegen|her|hin|mit|nach|von|vor|zu|r(?:an|auf|aus|in|um|unter|über))?"
)
_SUBORDINATORS = words(
    """als bevor bis da damit dass daß ehe falls indem je nachdem ob obgleich obwohl seit seitdem sobald sodass sofern
    solange sooft soviel soweit während weil wenn inwiefern inwieweit"""
)
_RELATIVES = words("der die das dem den denen deren dessen")
_BEFORE_SUBORDINATOR = words(
    "also auch außer besonders denn doch egal erst gerade immer insbesondere nur selbst so sogar statt anstatt zumal"
)
_WITH_ZU = regex.compile(r"(?!(?:hin|da)zu(?!zu))\L<particles>{1,2}zu\w{2,}n", particles=verbs.PARTICLES)
_ABBREVIATION = r"\b(?:\p{L}|bspw|bzgl|bzw|ca|evtl|ggf|inkl|usw|vgl|zzgl|Abs|Dr|Mrs?|Ms|Nr|Prof|St)\.(?=\s*\S)"
_TOKEN = regex.compile(
    # A quotation or a bracket is one token of its clause, and has clauses of its own.
    r"""(?P<inner>(?<!\w)"(?=\S)[^"]*+"|„[^„“”"]*+[“”"]|“[^“”]*+”|»[^«»]*+«|«[^«»]*+»|\([^()]*+\)"""
    r"""|(?<!\w)['‚‘](?=\S)[^'‘’]*+['‘’](?!\w))"""
    rf"|(?P<word>{_ABBREVIATION}|\d(?:[\d.,:]*\d)?(?:\.(?= \S))?\w*|[\w\p{{Co}}]+(?:-\w+)*)"
    r"|(?P<end>[.!?…:\n]+)|(?P<comma>[,;]|\s[-–—]+\s|[–—]|--)"
)
_MAY_BEGIN = regex.compile(r"""(?<=["„“»«'‚‘(]|[-–—;•|] ?)|\p{Lu}{2,}\b""")  # a capital there says nothing


class Token(NamedTuple):
    start: int
    text: str
    place: float  # as a share of the text's length
    initial: bool  # its capital, if it has one, may be due to its place, or to a text in capitals

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_noun(self) -> bool:
        """Names, numbers, quotations, protected spans and the polite pronouns count too."""
        return not (self.text[0].islower() or (self.initial and self.text[0].isalpha()))

    @property
    def has_zu(self) -> bool:
        """Whether it is an infinitive such as `anzurufen`."""
        return _WITH_ZU.fullmatch(self.word) is not None

    @property
    def is_singular_verb(self) -> bool:
        return not self.is_noun and verbs.is_singular(self.word)

    def verb(self, person: Person) -> str | None:
        """The form for `Sie`, if this is a known verb's form for the person."""
        return None if self.is_noun or self.has_zu else verbs.known(self.word, person)


@dataclass(eq=False)
class Clause:
    """The words between two commas or conjunctions, which may be less than a clause of grammar."""

    after_comma: bool = False
    coordinated: bool = False  # it follows `und` or the like, which is not among its tokens
    tokens: list[Token] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @property
    def opener(self) -> int | None:
        """The place of the word that would send the verb to the end, such as `wenn`, `wo` or a relative pronoun."""
        for place, word in enumerate(self.words[:3]):
            if word in _SUBORDINATORS or _QUESTION_WORD.fullmatch(word) or (word in _RELATIVES and self.after_comma):
                return place
            if word not in PREPOSITIONS | _BEFORE_SUBORDINATOR:
                break
        return None

    @property
    def asks(self) -> bool:
        return self.opener is not None and bool(_QUESTION_WORD.fullmatch(self.words[self.opener]))

    @property
    def is_infinitive(self) -> bool:
        """Whether it ends in an infinitive with `zu`."""
        return self.tokens[-1].has_zu or (self.words[-2:-1] == ["zu"] and self.words[-1].endswith("n"))


class Sentence(NamedTuple):
    clauses: Sequence[Clause]
    is_question: bool


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Sentence]:
    """Those of the text's quotations and brackets are among them."""
    clauses, length = [Clause()], 0
    for match in _TOKEN.finditer(text, start, end):
        if match["inner"]:
            yield from sentences(text, match.start() + 1, match.end() - 1)
        length += 1
        if match["end"] or length > LONGEST_SENTENCE or _begins_order(match, clauses[-1]):
            yield Sentence([clause for clause in clauses if clause.tokens], "?" in match[0])
            clauses, length = [Clause()], 0
        if match["end"] or _is_in_menu_path(match, clauses[-1]):
            continue
        if match["comma"]:
            clauses.append(Clause(after_comma=True))
        elif match[0].lower().rstrip(".") in _COORDINATORS and not (match[0] == "aber" and clauses[-1].tokens):
            clauses.append(Clause(after_comma=clauses[-1].after_comma and not clauses[-1].tokens, coordinated=True))
        else:
            # A list's number or a protected span may stand before the first word.
            is_first = len(clauses) == 1 and not any(token.text[0].isalpha() for token in clauses[0].tokens)
            initial = is_first or _MAY_BEGIN.match(text, match.start()) is not None
            if is_first and match[0].istitle():
                clauses[0].tokens.clear()
            clauses[-1].tokens.append(Token(match.start(), match[0], match.start() / len(text), initial))
    yield Sentence([clause for clause in clauses if clause.tokens], False)


def _begins_order(match: regex.Match[str], clause: Clause) -> bool:
    """Whether a sentence such as `Klicken Sie` begins here, though its full stop was missed or is missing."""
    is_verb = match[0].istitle() and verbs.known(match[0].lower(), "Sie") is not None
    return is_verb and match.string.startswith(" Sie ", match.end()) and bool(clause.tokens) and clause.opener is None


def _is_in_menu_path(match: regex.Match[str], clause: Clause) -> bool:
    """The dash in `wenn Sie Datei - Öffnen wählen` ends no clause."""
    awaits_verb = (
        bool(clause.tokens) and clause.tokens[-1].is_noun and (clause.coordinated or clause.opener is not None)
    )
    return match[0] == " - " and awaits_verb and match.string[match.end() : match.end() + 1].isupper()
