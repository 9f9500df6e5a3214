"""The German noun phrase around a term: what it shows of the term's number, and making it agree with the term."""

import re
from typing import NamedTuple

from nmt.languages.german import conjugation, declension, nouns
from nmt.languages.german.declension import ADJECTIVE, CASES, CONTRACTIONS, GOVERNED_CASES, NounTerm, cases_of
from nmt.languages.inflection import Place, Usage, Wording, cased_like
from nmt.languages.profile import words

PROBE = NounTerm((), "Vertrag", "", "m")
MAX_LEAD = 6  # words

_NO_ADJECTIVES = words(
    """aber als bitte dass denen deren dessen du er es gegenüber gerne habe haben heute hier ich ihm ihn ihnen immer
    insbesondere ist je können man müssen nicht oder per sich sie sind sollen sowie um und uns weder weiter werden wie
    wieder wir wird wurde wurden"""
)
_NUMBER = re.compile(r"\d[\d.,]*|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf")
_SEVERAL = re.compile(
    rf"(?i)(?!1$|\d+\.$|(?:19|20)\d\d$)(?:{_NUMBER.pattern})|(?:beide|viele|mehrere|einige|wenige)[nr]?"
)
_LIST = re.compile(r"\b(\w+) (?:[A-ZÄÖÜ][\w-]+(?:,| und| oder| sowie) )*[A-ZÄÖÜ][\w-]+ (?:und|oder|sowie) $")
_RELATIVE = re.compile(r", (?:(\w+) )??(d(?:er|ie|as|e[mn])) (?=[a-zäöü]|Sie\b)(\w+)")
_ADVERBIAL = re.compile(r"(?i)\b(?:vor allem|unter anderem|(?:vor|seit) (?:kurzem|langem)|zum einen|zum anderen) $")
_TAKES_ADVERB = re.compile(r"\w+(?:t|end|en|bar)e[mnrs]?")  # participles, mostly
_SUBJECTS = words("ich du er wir man Sie der")


class _Lead(NamedTuple):
    """The words before a term that belong to its phrase."""

    start: int
    cases: str = ""  # those that a preposition allows
    contracted: str = ""  # the preposition, if it is one word with the article
    determiner: str = ""
    adjectives: tuple[str, ...] = ()  # with any adverbs and numbers among them

    @property
    def stem(self) -> str:
        return declension.determiner_stem(self.determiner)

    def possible_cases(self, gender: str) -> list[str]:
        allowed = self.cases or (CASES if self.determiner else "nad")
        return [case for case in allowed if not self.determiner or case in cases_of(self.determiner, gender)]

    @property
    def is_consistent(self) -> bool:
        """Whether these words could stand before any noun at all."""
        return any(map(self.suits, "mfnp"))

    def suits(self, gender: str) -> bool:
        return any(self.has_adjectives_of(gender, case) for case in self.possible_cases(gender))

    def has_adjectives_of(self, gender: str, case: str) -> bool:
        return self.declined(gender, case)[bool(self.determiner) :] == list(self.adjectives)

    def declined(self, gender: str, case: str) -> list[str]:
        ending = declension.adjective_ending(self.stem, gender, case)
        # The words that end as the last one does are adjectives, and the others adverbs.
        old = next((word[len(found[1]) :] for word in self.adjectives[-1:] if (found := ADJECTIVE.fullmatch(word))), "")
        adjectives = [
            declension.with_ending(word, ending) if word.endswith(old) and not _NUMBER.fullmatch(word) else word
            for word in self.adjectives
        ]
        if not self.determiner:
            return adjectives
        written = cased_like(self.determiner, declension.determiner(self.stem, gender, case))
        written = f"{self.contracted} {written}".lstrip()
        return [next((short for short, long in CONTRACTIONS.items() if long == written), written), *adjectives]


def is_singular(before: str, term: NounTerm, written: str) -> bool | None:
    """Whether the words before a term show it to be a singular or a plural. None if they allow both."""
    lead = _lead(before, Usage())
    if any(map(_SEVERAL.fullmatch, lead.adjectives)):
        return False
    singular, plural = (_fits(term, written, lead, genders) for genders in (term.genders, "p"))
    if plural and not lead.determiner and nouns.look_up(term.noun).weak:
        return False
    if singular != plural:
        return singular
    # The noun's gender or its forms may have been guessed wrong.
    return True if lead.determiner and not cases_of(lead.determiner, "p") else None


def agreeing(place: Place, term: NounTerm, usage: Usage, compound: str = "") -> list[Wording]:
    """`place.text` is the term as the model wrote it, and `compound` is what precedes it within its word."""
    lead = _lead(place.before, usage)
    genders, before = _genders(term, place.text, lead, usage), place.before[: lead.start]
    # Without a determiner the case hardly shows, and a singular seldom has an ending.
    is_form = place.text.lower() in (form.lower() for gender in genders for form in term.all_forms(gender))
    shows_case = lead.determiner or (lead.cases and (genders == "p" or lead.adjectives or term.adjectives))
    if is_form and not shows_case and (lead.start or genders != "p"):
        return []
    gender, cases = _readings(term, place.text, lead, genders, is_opening=not any(map(str.isalnum, before)))
    first = place.before[lead.start :] or place.text * (not any(map(str.isalnum, before)))  # shows the letter case

    def phrase(term: NounTerm, gender: str, case: str, compound: str) -> str:
        forms = term.declined(lead.stem, gender, case)
        # A form that the model chose stays, and so does the sense of its plural.
        form = max(forms, key=lambda own: (own.lower() == place.text.lower(), _umlauts(own) == _umlauts(place.text)))
        form = form[0].lower() + form[1:] if compound[-1:].isalpha() else form
        return before + cased_like(first, " ".join([*lead.declined(gender, case), compound + form]))

    after, probe_gender = _with_relative_pronoun(place.after, gender, lead), "p" if gender == "p" else PROBE.genders
    choices = [(case, after, place.after) for case in cases]
    if gender == "p" and not lead.start and not lead.cases and (plural := conjugation.with_plural_verb(after)):
        choices.append(("n", plural, plural))  # the model may have missed that the subject is a plural
    return [
        Wording(phrase(term, gender, case, compound) + rest, phrase(PROBE, probe_gender, case, "") + probe_rest)
        for case, rest, probe_rest in choices
    ]


def _umlauts(text: str) -> int:
    return sum(map(text.lower().count, "äöü"))


def _lead(before: str, usage: Usage) -> _Lead:
    """Reads leftwards from the term: adjectives, then a determiner, and then a preposition."""
    earlier = list(re.finditer(r"[^\s(„‚\"“«»]+(?= )|\S", before))[-MAX_LEAD:] if before.endswith(" ") else []
    if _ADVERBIAL.search(before):
        return _Lead(len(before))
    adjectives: tuple[str, ...] = ()
    while earlier and _is_modifier(earlier[-1], following=adjectives[0] if adjectives else ""):
        adjectives = (earlier.pop()[0], *adjectives)
    word, previous = (earlier[place][0] if len(earlier) >= -place else "" for place in (-1, -2))
    if word.lower() in CONTRACTIONS:
        preposition, article = CONTRACTIONS[word.lower()].split()
        return _Lead(earlier[-1].start(), GOVERNED_CASES[preposition], preposition, article, adjectives)
    if word.lower() in GOVERNED_CASES:
        lead = _Lead(earlier[-1].end() + 1, GOVERNED_CASES[word.lower()], adjectives=adjectives)
        return lead if lead.is_consistent and len(adjectives) <= 2 else _Lead(len(before))
    if stem := declension.determiner_stem(word):
        if stem == "d" and usage.bare and re.search(r", (?:\w+ )?$", before[: earlier[-1].start()]):
            return _Lead(len(before))  # it is a relative pronoun
        # What looks like a preposition may be a verb's particle, and what looks like an article a pronoun.
        lead = _Lead(earlier[-1].start(), GOVERNED_CASES.get(previous.lower(), ""), "", word, adjectives)
        consistent = next((own for own in (lead, lead._replace(cases="")) if own.is_consistent), None)
        return consistent or (lead if len(adjectives) < 2 else _Lead(len(before)))
    # A noun in a list has the case of the first.
    listed = _LIST.search(before[-120:]) if usage.plural else None
    several = tuple(word for word in adjectives[-1:] if _SEVERAL.fullmatch(word))
    start = len(before) - sum(len(word) + 1 for word in several)
    return _Lead(start, GOVERNED_CASES.get(listed[1].lower(), "") if listed else "", adjectives=several)


def _is_modifier(word: re.Match[str], following: str) -> bool:
    text, lower = word[0], word[0].lower()
    if lower in _NO_ADJECTIVES or lower in GOVERNED_CASES or lower in CONTRACTIONS or declension.determiner_stem(text):
        return False
    is_word = text[-1].isalpha() and (text.islower() or not word.start())
    return bool(
        _NUMBER.fullmatch(lower)
        or (is_word and (ADJECTIVE.fullmatch(text) or _TAKES_ADVERB.fullmatch(following) or text == "sehr"))
    )


def _fitting_cases(term: NounTerm, written: str, lead: _Lead, gender: str) -> list[str]:
    """The cases in which the noun, as it is written, can follow the lead."""
    return [
        case
        for case in lead.possible_cases(gender)
        for noun in term.noun_forms(declension.adjective_ending(lead.stem, gender, case), gender, case)
        if written.lower().endswith((noun + term.rest).lower())
    ]


def _fits(term: NounTerm, written: str, lead: _Lead, genders: str) -> bool:
    return any(_fitting_cases(term, written, lead, gender) for gender in genders)


def _genders(term: NounTerm, written: str, lead: _Lead, usage: Usage) -> str:
    """The source gives the number, unless the determiner or the verb may depend on the other one."""
    wanted, other = ("p", term.genders) if usage.plural else (term.genders, "p")
    if lead.determiner and not any(cases_of(declension.determiner(lead.stem, g, "d"), g) for g in wanted):
        return other
    if any(written.lower() == form.lower() for gender in wanted for form in term.all_forms(gender)):
        # A subject in the other number has a verb in that number too.
        is_subject = not lead.start and lead.determiner and not lead.cases and not _fits(term, written, lead, wanted)
        return other if is_subject and usage.plural and _fits(term, written, lead, other) else wanted
    may_be_subject = any("n" in _fitting_cases(term, written, lead, gender) for gender in other)
    return other if may_be_subject else wanted


def _readings(term: NounTerm, written: str, lead: _Lead, genders: str, *, is_opening: bool) -> tuple[str, list[str]]:
    """The gender, and the cases that the model may have meant. The first is that which changes least."""

    def changes(gender: str, case: str) -> int:
        is_right = case in _fitting_cases(term, written, lead, gender)
        return (
            (not is_right) + 2 * (case not in lead.possible_cases(gender)) + (not lead.has_adjectives_of(gender, case))
        )

    gender = min(genders, key=lambda own: min(changes(own, case) for case in CASES))
    if not lead.determiner:
        return gender, sorted(
            lead.cases or _fitting_cases(term, written, lead, gender)[:1] or "n", key=lambda case: changes(gender, case)
        )
    # The model has chosen the determiner for whatever gender it took the term to have.
    numbers = ("p", "mfn") if gender == "p" else ("mfn", "p")
    meant = [[case for other in number for case in lead.possible_cases(other)] for number in numbers]
    is_either = _fits(term, written, lead, "p" if gender != "p" else term.genders)
    cases = meant[0] + meant[1] * is_either or meant[1] or list(lead.cases or CASES)
    cases = sorted(dict.fromkeys(cases), key=lambda case: changes(gender, case))
    return gender, cases[:1] if is_opening and cases[0] == "n" and "a" not in cases else cases


def _with_relative_pronoun(after: str, gender: str, lead: _Lead) -> str:
    """A pronoun right after the term is changed only if it has the wrong gender that the determiner had."""
    found = _RELATIVE.match(after)
    if not found or not lead.determiner or gender == "p" or (found[1] and found[1] not in GOVERNED_CASES):
        return after
    allowed = GOVERNED_CASES[found[1]] if found[1] else "an" if found[3] in _SUBJECTS else "na"
    mistaken = [other for other in "mfn" if lead.suits(other) and not lead.suits(gender)]
    for other in (gender, *mistaken):
        if case := next((case for case in allowed if case in cases_of(found[2], other)), None):
            return after[: found.start(2)] + declension.determiner("d", gender, case) + after[found.end(2) :]
    return after
