"""German terms in a sentence: their forms, their number, and their compounds."""

import re
from collections.abc import Callable, Sequence

from nmt.languages.german import compounds, conjugation, noun_phrases, nouns
from nmt.languages.german.declension import NounTerm, noun_term
from nmt.languages.inflection import Form, Inflection, Part, Place, Tag, Usage, Wording

_INFINITIVE = re.compile(r"(?:[^i]en|e[lr]n|knien|tun)$")
# Adjectives, adverbs and strong participles that end as infinitives do
_NO_INFINITIVE = re.compile(
    r"(?:un)?(?:offen|eigen|eben|oben|innen|außen|unten|hinten|selten|einzeln|modern|zusammen|morgen|gestern|da\w+gen)"
    r"|\w*(?:trocken|zufrieden|schieden|[nx]tern|boten|bunden|schlossen|nommen|zogen|schrieben|troffen|worfen|brochen)"
)
_BEFORE_INFINITIVE = re.compile(r"(?i)\b(?:das|beim|zum) $")
_NEXT_NOUN = re.compile(r" (?!Sie\b|Ihr)([A-ZÄÖÜ]\w+)")
_BEFORE_GENITIVE = re.compile(r"\w [A-ZÄÖÜ]\w+ der (?:\w+en )*$")
_OPENING_GENITIVE = re.compile(r"D(?:er|ie|as) (?:\w+e )?[A-ZÄÖÜ]\w+ der (?:\w+en )*")  # no verb has come yet
_OPENING = re.compile(r"(?:[A-ZÄÖÜ]\w+e )?")
_AFTER_PLURAL = re.compile(
    r", die |(?: d\w+ [A-ZÄÖÜ]\w+)? (?:sind|waren|w[eu]rden|haben|müssen|können|dürfen|soll\w*en)\b"
)
_ADJECTIVE_ENDINGS = ("e", "em", "en", "er", "es")


class GermanInflection(Inflection):
    stem_before_suffix = r"(\w{3,}[^\Waeiou])en?"  # Experten and -in make Expertin
    probe_noun = noun_phrases.PROBE.noun
    proxy_verb = conjugation.PROXY
    idioms = """Bericht erstatten, Bericht zu erstatten, zur Kenntnis, in Verbindung mit, nach Maßgabe,
        Rechnung tragen, Rechnung zu tragen, Rechnung getragen, in Anspruch, in der Regel, in der Lage,
        zur Verfügung, im Rahmen der, im Rahmen des, im Rahmen dieser, im Rahmen dieses, im Rahmen einer,
        im Rahmen eines, im Rahmen von, auf Grund, zum Teil, an Stelle, im Falle, auf jeden Fall, auf keinen Fall,
        in Kraft, außer Kraft, in Frage, zur Zeit, in Bezug, zum Beispiel, mit Hilfe, in Form, in Höhe, in Ordnung,
        im Zuge, im Sinne, im Laufe, in erster Linie, eine Rolle spielen, eine Rolle spielt, in Kauf, auf Lager,
        zu Lasten, auf diese Weise"""
    declines_adjectives = True
    lists_all_forms = True

    def verb_evidence(self, term: str) -> int:
        """A spreadsheet may have given a verb a capital."""
        last = term.rpartition(" ")[2]
        if not _INFINITIVE.search(last) or _NO_INFINITIVE.fullmatch(last):
            return -2
        return 2 if last.islower() else -2 if nouns.is_known(last) or " " in term else 0

    def infinitive(self, term: str) -> str:
        return term if " " in term else super().infinitive(term)

    def noun_forms(self, term: str) -> list[Form]:
        forms = [Form(term, "base")]
        if not (phrase := noun_term(term)):  # an adjective, perhaps
            stem = re.sub(r"(?<=b)el$|(?<=[ae]u)er$|e$", lambda end: end[0][1:], term)
            return forms + [Form(stem + end, "base") for end in _ADJECTIVE_ENDINGS if term.islower()]
        forms += [Form(text, "base") for gender in phrase.genders for text in phrase.all_forms(gender)]
        forms += [Form(text, "plural") for text in phrase.all_forms("p")]
        if " " not in term and term[-1].islower() and not nouns.is_known(term) and phrase.genders not in ("f", "p"):
            # Its plural was guessed, and writers may know better.
            forms += [Form(nouns.by_rule(term, rule), "plural") for rule in ("e", "en", "s", "¨e", "¨en")]
        return forms

    def verb_forms(self, term: str) -> list[Form]:
        return conjugation.forms(term)

    def plurals(self, term: str) -> list[str]:
        return phrase.declined("", "p", "n") if (phrase := noun_term(term)) else [term]

    def hides_plural(self, term: str) -> bool:
        return term.istitle() and self.plurals(term) == [term] and "p" not in nouns.look_up(term).genders

    def is_verb(self, place: Place) -> bool | None:
        """A word in small letters is no noun anyway. After `zum` an infinitive has a capital."""
        if not place.text.istitle() or _BEFORE_INFINITIVE.search(place.before):
            return None
        if re.search(r"\w,? $", place.before) or re.match(r" (?:sind|werden|müssen|können|und|oder)\b", place.after):
            return False
        return True if re.match(r" (?:Sie|wir|ich|du|bitte)\b", place.after) else None

    def tags(self, place: Place, term: str, tags: Sequence[Tag]) -> Sequence[Tag]:
        if (phrase := noun_term(term)) and self.verb_evidence(term) <= 0:
            return _numbers(place, phrase, tags)
        is_attribute = _NEXT_NOUN.match(place.after) and not conjugation.follows_subject(place.before)
        if "participle" in tags and (is_attribute or conjugation.has_auxiliary(place.before, place.after)):
            return ["participle"]
        return ["gerund"] if place.text.istitle() and _BEFORE_INFINITIVE.search(place.before) else tags[:1]

    def particle_end(self, after: str, particle: str) -> int | None:
        return conjugation.particle_end(after, particle)

    def in_compound(self, word: str, is_term: Callable[[str], bool]) -> Sequence[Part]:
        return compounds.terms_in(word.lower(), is_term) if word[0].isupper() and len(word.lower()) == len(word) else ()

    def with_verb(self, sentence: str, term: str) -> str:
        return conjugation.with_verb(sentence, term)

    def compounded(self, place: Place, term: str, usage: Usage) -> str:
        """A model that has read a term beside a noun of the source tends to leave the space between them."""
        before, text, after = place
        if " " in term or not term[0].isupper():
            return "".join(place)
        head = re.match(r"([ -])((?!Sie\b|Ihr)[A-ZÄÖÜ][a-zäöüß]{2,})\b(?! ?\d)", after)
        if usage.before_noun and head and text.lower().endswith(term.lower()):
            text, after = compounds.joined(text, head[2]), after[head.end() :]
        first = re.search(r"\b(?!Sie\b|Ihr)([A-ZÄÖÜ]\w+)[ -]$", before) if usage.after_noun else None
        if first:
            earlier = before[: first.start()]
            is_noun = (
                nouns.is_listed(first[1]) or first[1].isupper() or re.search(r"\w $", earlier)
            )  # and not just a sentence's first word
            is_indirect_object = usage.plural and re.search(r"(?i)\b(?:dem|einem) $", earlier)
            if is_noun and not is_indirect_object:
                before, text = earlier, compounds.joined(first[1], text)
        return before + text + after

    def agreeing(self, place: Place, term: str, usage: Usage) -> list[Wording]:
        before, text, after = place
        if not (phrase := noun_term(term)):
            is_copied_adjective = usage.before_noun and text.lower() == term and term.isalpha()
            return self._with_adjective_declined(place, term) if is_copied_adjective else []
        ending = next(re.finditer(r"\w*", after))[0]
        if len(ending) > 2 or after.startswith("-", len(ending)):
            return []  # another noun is the compound's head
        compound = next(re.finditer(r"(?:\w[\w-]*)?$", before[-compounds.MAX_LETTERS :]))[0]
        whole = Place(before.removesuffix(compound), text + ending, after.removeprefix(ending))
        return noun_phrases.agreeing(whole, phrase, usage, compound)

    def _with_adjective_declined(self, place: Place, term: str) -> list[Wording]:
        noun = _NEXT_NOUN.match(place.after)
        phrase = noun and noun_term(f"{self.noun_forms(term)[1].text} {noun[1]}")
        if not noun or not phrase:
            return []
        whole = Place(place.before, place.text + noun[0], place.after[noun.end() :])
        return noun_phrases.agreeing(whole, phrase, Usage())


def _numbers(place: Place, phrase: NounTerm, tags: Sequence[Tag]) -> Sequence[Tag]:
    """A term that the glossary has in the plural, and the first part of a compound, count as the term itself."""
    if "plural" not in tags or phrase.genders == "p" or place.after.startswith("-"):
        return ["base"]
    singular = noun_phrases.is_singular(place.before, phrase, place.text)
    if "base" not in tags:
        # In `zum Schrauben` and `unser Handeln`, what looks like a plural is an infinitive.
        is_neuter = _BEFORE_INFINITIVE.search(place.before) or (singular and phrase.genders != "f")
        if is_neuter and place.text.endswith("n") and nouns.is_listed(phrase.noun):
            return []
        return ["base"] if singular else ["plural"]
    if singular is not None:
        return ["base"] if singular else ["plural"]
    if place.before == "Der " or not any(map(str.isalpha, place.before + place.after)):
        return ["base"]
    is_plural_subject = _OPENING.fullmatch(place.before) and _AFTER_PLURAL.match(place.after)
    if is_plural_subject or _OPENING_GENITIVE.fullmatch(place.before):
        return ["plural"]
    return ["plural", "base"] if _BEFORE_GENITIVE.search(place.before) else ["base", "plural"]
