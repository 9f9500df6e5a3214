"""Finding the pronouns that make the reader the subject of a clause.

`Sie` may also be an object, and at a sentence's start it may mean `she` or `they`. `ihr` may mean `her`. The order of
the words decides where it can, and the source's clues decide the rest.
"""

from collections.abc import Iterator
from typing import NamedTuple

from nmt.languages.addressing import Clues
from nmt.languages.german import verbs
from nmt.languages.german.clauses import PREPOSITIONS, SUBJECTS, Clause, Sentence, Token
from nmt.languages.german.predicates import FOCUS, Finite, Predicate, finite, verb_final, verb_second
from nmt.languages.german.verbs import Person
from nmt.languages.profile import words

_CONTRACTIONS = words("am ans beim im ins vom zum zur")
_PLURAL_DETERMINERS = words("alle die diese einige ihre keine manche meine seine unsere viele")


class Subject(NamedTuple):
    token: Token
    person: Person
    predicate: Predicate  # without clauses if the pronoun needs no verb, and without verbs if they were not found
    inverted: bool = False  # its verb stands before it


def subjects(sentence: Sentence, clues: Clues) -> Iterator[Subject]:
    has_singular = any(t.word == "du" or t.text == "Sie" for clause in sentence.clauses for t in clause.tokens)
    for number, clause in enumerate(sentence.clauses):
        for place, token in enumerate(clause.tokens):
            person = _person(token)
            subject = person and _Pronoun(sentence, number, place, person, clues).as_subject()
            if subject and _means_reader(subject, clues, has_singular=has_singular):
                yield subject


def _person(token: Token) -> Person | None:
    if token.word == "ihr":
        return "ihr" if token.initial or token.text == "ihr" else None
    return "Sie" if token.text in ("Sie", "SIE") else "du" if token.word == "du" else None


def _means_reader(subject: Subject, clues: Clues, *, has_singular: bool) -> bool:
    token, plurals = subject.token, [verb.plural for verb in subject.predicate.verbs]
    if subject.person == "ihr":
        is_likely = clues.has("subject") and not has_singular and not (clues.has("other_owner") and token.text == "ihr")
        return any(verbs.is_only_for_ihr(plural) or is_likely for plural in plurals)
    if subject.person == "du" or not token.initial or subject.inverted:
        return True
    if role := clues.nearest(token.place, "subject", "object", "other_subject"):
        return role != "other_subject"
    # `Sie können` often stands for a passive, or for `it is possible`.
    return clues.complete and not clues.has("other_owner") and (clues.has("owner") or bool(verbs.MODALS & {*plurals}))


class _Pronoun:
    def __init__(self, sentence: Sentence, number: int, place: int, person: Person, clues: Clues) -> None:
        self._sentence, self._number, self._place, self._person, self._clues = sentence, number, place, person, clues
        self._clause = clause = sentence.clauses[number]
        self._token = clause.tokens[place]
        self._before = [token for token in clause.tokens[:place] if token.word not in FOCUS]
        self._after = [token for token in clause.tokens[place + 1 :] if token.word not in FOCUS]

    def as_subject(self) -> Subject | None:
        token, person, clauses = self._token, self._person, self._sentence.clauses[self._number :]
        if person != "ihr" and self._needs_no_verb():
            return Subject(token, person, Predicate([], []))
        if person != "du" and self._is_object():
            return None
        if verb := self._verb_before():
            is_object = person == "Sie" and self._follows_subject(verb)
            return None if is_object else Subject(token, person, verb_second(clauses, verb, person), inverted=True)
        if verb := self._verb_after():
            return Subject(token, person, verb_second(clauses, verb, person))
        if person == "du" or self._follows_opener() or self._lacks_other_reading():
            predicate = verb_final(clauses, self._place, person)
            if predicate.verbs or person == "du" or not any(t.is_singular_verb for t in self._after):
                return Subject(token, person, predicate)
        return None

    def _needs_no_verb(self) -> bool:
        """`Und Sie?`, `größer als Sie`, `wenn ich Sie wäre`, `du Esel`, or the first half of `Sie und ich`."""
        before, after = ([token.word for token in tokens] for tokens in (self._before, self._after))
        goes_on = any(clause.coordinated or clause.opener is not None for clause in self._later[:1])
        if before[-1:] in (["als"], ["wie"]) and after in ([], ["aus"]) and not (goes_on and len(before) == 1):
            return True
        is_joined = not after and len(before) == 1 and any(clause.coordinated for clause in self._later[:1])
        if (is_joined and self._clause.opener == 0) or (before[-1:], after[:1]) == (["weder"], ["noch"]):
            return True
        if self._person == "du" and not before and all(token.is_noun for token in self._after[-1:]) and len(after) < 3:
            return not any(token.verb("du") for token in self._after)
        return {*before, *after} <= {"nicht", "ja", "da", "wenn", "ich", "wäre"} and before[-1:] != ["wenn"]

    def _is_object(self) -> bool:
        before = [token.word for token in self._before]
        return bool(before) and before[-1] in {*PREPOSITIONS, *SUBJECTS, "du"}

    def _verb_before(self) -> Finite | None:
        if not self._before:
            return None
        verb = finite(self._before[-1], self._person)
        if self._person == "du" and self._before[-1].verb("Sie"):  # a model may write `Haben du`
            verb = finite(self._before[-1], "Sie")
        # In `wie selten Sie kommen`, the unknown word is an adjective.
        return verb if verb and (verb.is_known or self._clause.opener is None or not self._ends_in_verb()) else None

    def _verb_after(self) -> Finite | None:
        if not self._after or not {token.word for token in self._before} <= {"denn", "doch", "also"}:
            return None
        verb = finite(self._after[0], self._person)
        if verb and self._continues_subordinate() and self._ends_in_verb():  # `wenn es regnet und Sie gehen wollen`
            return verb if verb.is_known and not all(token.verb("Sie") for token in self._after) else None
        return verb

    def _follows_subject(self, verb: Finite) -> bool:
        """`Unsere Leute beraten Sie` has another subject, and `Die Preise finden Sie hier` has none."""
        front = self._clause.tokens[: self._clause.tokens.index(verb.token)]
        if front and {"wir", "sie"} & {front[0].word, front[-1].word}:
            return True
        if self._clues.nearest(self._token.place, "subject", "object", "order") != "object":
            return False
        if not front or self._clause.asks or verb.plural in ("sind", "waren"):
            return False
        is_noun_phrase = front[0].word not in PREPOSITIONS | _CONTRACTIONS and any(token.is_noun for token in front)
        return (
            is_noun_phrase or front[0].word in _PLURAL_DETERMINERS or (len(front) == 1 and front[0].word.endswith("en"))
        )

    def _follows_opener(self) -> bool:
        """A pronoun subject follows its clause's opener at once, or the phrase that a question word begins."""
        opener, before = self._clause.opener, self._before
        if not before:
            return self._clause.coordinated and self._continues_subordinate() and not self._clause.is_infinitive
        if opener is None:  # unless a comma is missing, as it often is in speech
            return Clause(tokens=before[-1:]).opener == 0
        word = self._clause.words[opener]
        between = [token for token in self._clause.tokens[opener + 1 : self._place] if token.word not in FOCUS]
        if any(token.is_singular_verb or token.word in {*SUBJECTS, "sie", "du"} for token in between[word == "wie" :]):
            return False
        is_sure = word in ("je", "deren", "dessen", "wie") if between else word not in ("die", "welche")
        return is_sure or self._clues.nearest(self._token.place, "subject", "object") != "object"

    def _lacks_other_reading(self) -> bool:
        """In a clause whose order is unusual or wrong, the source decides, unless there is another subject."""
        if self._person != "Sie" or self._clause.is_infinitive or self._clues.has("object"):
            return False
        others = (token for token in self._clause.tokens if token is not self._token)
        return self._clues.has("subject") and not any(
            t.is_singular_verb or t.word in {*SUBJECTS, "sie"} for t in others
        )

    def _continues_subordinate(self) -> bool:
        earlier = self._sentence.clauses[: self._number]
        first = next((clause for clause in reversed(earlier) if not clause.coordinated or clause.after_comma), None)
        return self._clause.coordinated and first is not None and first.opener is not None

    def _ends_in_verb(self) -> bool:
        return finite(self._clause.tokens[-1], self._person) is not None

    @property
    def _later(self) -> list[Clause]:
        return list(self._sentence.clauses[self._number + 1 :])
