"""Finding the words of a German text that address its reader, and what each would be for another form of address."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from nmt.languages.addressing import Clues
from nmt.languages.german import cases, imperatives, verbs
from nmt.languages.german.clauses import PREPOSITIONS, SUBJECTS, Clause, Sentence, Token, sentences
from nmt.languages.german.subjects import Subject, subjects
from nmt.languages.german.verbs import Forms, Person
from nmt.languages.profile import words

_NOMINATIVE, _ACCUSATIVE = Forms("Sie", "du", "ihr"), Forms("Sie", "dich", "euch")
_DATIVE, _AFTER_IMPERATIVE = Forms("Ihnen", "dir", "euch"), Forms(" Sie", "", "")
_POSSESSIVE = regex.compile(r"(?P<stem>ihr|dein|euer|eur(?=e))(?P<ending>e[mnrs]?|s|erseits|etwegen|esgleichen|)")
_OWNERS: dict[str, Person] = {"ihr": "Sie", "dein": "du", "euer": "ihr", "eur": "ihr"}
_WORD = re.compile(r"(\W*+)(\w++)")
_PRONOUN = re.compile(r"S[Ii][Ee]|I[Hh](?i:r\w*|nen)|ihr|(?i:d(?:u|i(?:ch|r)|ein\w*)|eu(?:ch|e?r(?:e\w*|s)?))")
_SET_PHRASE = regex.compile(
    r"(?i)du (?:meine|lieber?) (?:güte|zeit|himmel)|(?:ihre|eure|euer)r? (?:majestät|hoheit|exzellenz|ehren)\b"
    r"|(?<=befehl )(?:dir|du)\b"
)
_OTHER_OBJECTS = words("mich mir uns ihn ihm ihnen")
_ASKING = words("anweisen auffordern bitten erlauben fordern lassen")  # someone else does what follows


class Mention(NamedTuple):
    token: Token
    person: Person  # as the text has it
    forms: Forms | None  # None if it cannot be rewritten, such as a subject whose verb was not found


def mentions(text: str, clues: Clues) -> list[Mention]:
    """In the order of the text."""
    text = _SET_PHRASE.sub(lambda phrase: "X" * len(phrase[0]), text)
    found = (mention for sentence in sentences(text) for mention in _Reading(sentence, clues).mentions.values())
    return sorted(found, key=lambda mention: mention.token.start)


def may_have_mentions(text: str) -> bool:
    """A quick test for a pronoun that can mean the reader, or a verb that can do so without one."""
    after_small = False
    for gap, word in _WORD.findall(text):
        is_noun = after_small and gap == " " and word.istitle()
        if _PRONOUN.fullmatch(word) or (not is_noun and _is_familiar_verb(word.lower())):
            return True
        after_small = word.islower()
    return False


@lru_cache(10_000)
def _is_familiar_verb(word: str) -> bool:
    """An imperative for `du`, one that can only be for `ihr`, or a form such as `hast`."""
    if verbs.ordered(word) and word not in imperatives.NOT_ORDERS - {"bitte", "halt", "werde"}:
        return True
    if not word.endswith(("t", "d")):
        return False
    plural = verbs.known(word, "ihr")
    return bool(plural and verbs.is_only_for_ihr(plural)) or verbs.known(word, "du") in verbs.AUXILIARIES


class _Reading:
    def __init__(self, sentence: Sentence, clues: Clues) -> None:
        self._sentence, self._clues = sentence, clues
        self.mentions: dict[int, Mention] = {}  # by their ends
        self._governed: dict[Clause, Person] = {}  # the clauses whose subject, spoken or not, is the reader
        after_order = False
        for subject in subjects(sentence, clues):
            is_order = imperatives.is_polite_order(sentence, subject, clues, after_order=after_order)
            self._add(*self._agreeing(subject, is_order=is_order))
            self._governed.update(dict.fromkeys(subject.predicate.clauses, subject.person))
            after_order = is_order
        finite = [clause for clause in sentence.clauses if any(token.end in self.mentions for token in clause.tokens)]
        for clause, token, person, forms in imperatives.familiar_orders(sentence, finite, clues):
            self._add(Mention(token, person, forms._replace(Sie=f"{forms.Sie} Sie")))
            self._governed[clause] = person
        for number, clause in enumerate(sentence.clauses):
            if clause not in self._governed and (controller := self._controller(number)):
                self._governed[clause] = controller
            self._add(*filter(None, (self._other(clause, place) for place in range(len(clause.tokens)))))

    def _add(self, *found: Mention) -> None:
        for mention in found:
            self.mentions.setdefault(mention.token.end, mention)

    def _agreeing(self, subject: Subject, *, is_order: bool) -> Iterator[Mention]:
        token, person, predicate, _ = subject
        if is_order:  # the pronoun goes, and the space before it
            spaced = token._replace(start=token.start - 1, text=" " + token.text)
            yield Mention(spaced, person, _AFTER_IMPERATIVE)
        else:
            yield Mention(token, person, _NOMINATIVE if predicate.verbs or not predicate.clauses else None)
        for token, plural, _ in predicate.verbs:
            yield Mention(token, person, (verbs.imperative(plural) if is_order else None) or verbs.conjugated(plural))

    def _other(self, clause: Clause, place: int) -> Mention | None:
        """An object, a reflexive or a possessive, if the token is one."""
        token, subject = clause.tokens[place], self._governed.get(clause)
        word = token.word
        if word == "sich" and subject == "Sie":
            forms = _DATIVE if cases.is_dative_reflexive(self._sentence, clause, place) else _ACCUSATIVE
            return Mention(token, "Sie", forms._replace(Sie="sich"))
        if word in ("dich", "dir", "euch"):
            forms = _DATIVE if word == "dir" or (word == "euch" and cases.is_dative(clause, place)) else _ACCUSATIVE
            lets_another = "lass" in " ".join(clause.words) and _OTHER_OBJECTS & {*clause.words[:place]}
            forms = forms._replace(Sie="sich") if subject and not lets_another else forms
            return Mention(token, "ihr" if word == "euch" else "du", forms)
        if word == "sie" and token.text != word:
            return self._object(clause, place)
        if word == "ihnen" and self._is_polite(token):
            return Mention(token, "Sie", _DATIVE)
        if match := _POSSESSIVE.fullmatch(word):
            person, ending = _OWNERS[match["stem"]], match["ending"]
            forms = Forms("Ihr" + ending, "dein" + ending, ("eur" if ending.startswith("e") else "euer") + ending)
            return Mention(token, person, forms) if person != "Sie" or self._is_polite(token) else None
        has_no_subject = token.verb("du") in verbs.AUXILIARIES and not token.verb("ihr")  # `Hast recht`
        return Mention(token, "du", None) if has_no_subject else None

    def _object(self, clause: Clause, place: int) -> Mention | None:
        """For a capital `Sie` that was not read as the reader's subject."""
        token, clues = clause.tokens[place], self._clues
        if not token.initial or (place and clues.has("object")):
            return Mention(token, "Sie", _ACCUSATIVE if clues.has("object") or _may_be_object(clause, place) else None)
        # Unless its verb or the source shows that it is `she` or `they`, it may still mean the reader.
        following = clause.tokens[place + 1 : place + 2]
        if any(other.is_singular_verb for other in following) or clues.has("other_subject"):
            return None
        is_open = not clues.complete or clues.has("subject") or not any(other.verb("Sie") for other in following)
        return Mention(token, "Sie", None) if is_open else None

    def _is_polite(self, token: Token) -> bool:
        """Whether `Ihnen` or a form of `Ihr` means the reader."""
        if not token.initial or token.text.islower():
            return not token.text.islower()
        role = self._clues.nearest(token.place, "owner", "other_owner") or self._clues.nearest(
            token.place, "subject", "object", "other_subject"
        )
        return role in ("owner", "subject", "object")

    def _controller(self, number: int) -> Person | None:
        """The reader, if the clause is an infinitive and they are its unspoken subject."""
        clauses = self._sentence.clauses
        clause, joined = clauses[number], [later for later in clauses[number + 1 : number + 2] if later.coordinated]
        if not any(part.is_infinitive for part in (clause, *joined)) or _has_finite_verb(clause):
            return None
        main = clauses[number - 1] if number else next((c for c in clauses if c in self._governed), clause)
        promises = any(word.startswith(("versprech", "versproch")) for word in main.words)
        if not number or promises or main.is_infinitive or clause.words[0] in ("um", "ohne", "statt", "anstatt"):
            return self._governed.get(main)
        for mention in filter(None, (self.mentions.get(token.end) for token in main.tokens)):
            if mention.forms in (_ACCUSATIVE, _DATIVE):  # `Wir bitten Sie, sich anzumelden`
                return mention.person
        has_other = _OTHER_OBJECTS & {token.text for token in main.tokens} or _ASKING & cases.infinitives(main)
        return None if has_other else self._governed.get(main)


def _has_finite_verb(clause: Clause) -> bool:
    """It has one if the comma before its infinitive is left out."""
    return bool(SUBJECTS & {*clause.words}) or any(token.is_singular_verb for token in clause.tokens[:-2])


def _may_be_object(clause: Clause, place: int) -> bool:
    """Whether the German alone gives a reason. In `Scroll Sie nach unten`, the model has left a verb untranslated."""
    has_subject = any(
        t.is_singular_verb or t.word in {*SUBJECTS, "sie"} for n, t in enumerate(clause.tokens) if n != place
    )
    is_governed = place > 0 and (clause.words[place - 1] in PREPOSITIONS or clause.words[place - 1].endswith("e"))
    return has_subject or is_governed or clause.is_infinitive or clause.coordinated
