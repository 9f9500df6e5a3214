"""The forms of English nouns and verbs, and the article before a term."""

import re

from nmt.languages.english import tagger
from nmt.languages.inflection import Form, Inflection, Place, Tag, Usage, Wording, cased_like, table
from nmt.languages.profile import words

# The first plural is the one that we write.
_PLURALS = table(
    """man men, woman women, child children, person persons people, foot feet, tooth teeth, goose geese, mouse mice,
    ox oxen, die dies dice, criterion criteria, phenomenon phenomena, datum data, medium media, bacterium bacteria,
    stratum strata, erratum errata, addendum addenda, memorandum memoranda memorandums, curriculum curricula,
    spectrum spectra, maximum maxima maximums, minimum minima minimums, index indexes indices, matrix matrices,
    appendix appendices appendixes, vertex vertices, helix helices, radius radii, stimulus stimuli, nucleus nuclei,
    fungus fungi, alumnus alumni, locus loci, corpus corpora, formula formulas formulae, antenna antennas antennae,
    vertebra vertebrae, larva larvae, axis axes, quiz quizzes, cargo cargoes, embargo embargoes, echo echoes,
    hero heroes, potato potatoes, tomato tomatoes, veto vetoes, stomach stomachs, epoch epochs, lens lenses,
    gas gases, bias biases, alias aliases, canvas canvases, atlas atlases, iris irises"""
)
_UNCOUNTABLE = words(
    """advice aircraft baggage cash chassis clothing data equipment evidence feedback firmware freight furniture
    hardware information knowledge luggage machinery maintenance merchandise news personnel progress research scrap
    software staff waste wiring"""
)
_SAME_IN_PLURAL = words("aircraft chassis criteria deer fish media people sheep spacecraft")
_PAST = table(
    """bear bore borne, become became become, begin began begun, bend bent, bid bid, bind bound, bleed bled,
    blow blew blown, break broke broken, bring brought, build built, buy bought, cast cast, catch caught,
    choose chose chosen, come came come, cost cost, cut cut, deal dealt, dig dug, do did done, draw drew drawn,
    drive drove driven, fall fell fallen, feed fed, find found, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, freeze froze frozen, get got, give gave given, go went gone, grind ground,
    grow grew grown, hang hung, have had, hear heard, hide hid hidden, hit hit, hold held, keep kept,
    know knew known, lay laid, lead led, leave left, lend lent, let let, lose lost, make made, mean meant, meet met,
    pay paid, put put, quit quit, read read, ride rode ridden, rise rose risen, run ran run, say said, see saw seen,
    seek sought, sell sold, send sent, set set, shake shook shaken, show showed shown, shrink shrank shrunk,
    shut shut, sink sank sunk, slide slid, speak spoke spoken, spend spent, spin spun, split split, spread spread,
    stand stood, steal stole stolen, stick stuck, strike struck, swing swung, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, wear wore worn, win won, wind wound,
    write wrote written"""
)
_PAST_FORMS = {form for forms in _PAST.values() for form in forms} - {*_PAST, "ground", "saw", "bore", "wound"}
_VERB_PREFIX = re.compile(r"^(?:re|under|un|over|with|out|up|off|mis|pre|sub|fore|broad|in)")
_DOUBLES = re.compile(
    r"^[^aeiou]*(?:qu)?[aeiou][^aeiouwxy]$|(?:(?<!li)mit|[^f]fer|cur|quip|trol|pel|gret|set|put|run|gin|cut|ship|plug"
    r"|wrap|zip|bug|log|format|program|pin|lap|stop|plan|bid|get|let)$"
)
# The noun that takes the plural stands before any of these.
_AFTER_HEAD = re.compile(r" (?:of|for|in|on|to|at|with|by|per|under) (?=\S)|-(?:of|in)-| ?[(,]")
_ADJECTIVE = re.compile(r"\w{3}(?:[ai]ble|ous|ical|less|ful|ed)$")
_AUXILIARY = re.compile(r"\b(?:ha(?:s|ve|d|ving)|is|are|was|were|be|been|being|the|an?)(?: not| \w+ly| already)? $")
_AFTER_PREPOSITION = re.compile(r"\b(?:of|for|to|in|on|at|with|from|by) (?:the|our|your|their|its|all) $")
_ARTICLE = re.compile(r"\b([Aa]n?) ([\"“‘']?)$")
_VOWEL_SOUND = re.compile(
    r"(?i:[aeio](?<!\bo(?=n[c]?e\b))(?<!e(?=u|w))|u(?!n[i](?![mnd])|s[aeu]|t[ei]|r[aei]|nan|biq)|hour|hon[eo]|heir)"
    r"|8|1[18](?!\d)"
)
_SPELLED_OUT = re.compile(r"[A-Z]{1,3}s?(?![A-Za-z])|[A-Z][B-DF-HJ-NP-TV-Z]+\b|US[A-Z]+\b")


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _plurals(word: str) -> list[str]:
    lower = word.lower()
    if word.isupper() or not word[-1:].isalpha():
        return [word + "s" * (word[-1:].isalpha() and word[-1] != "S")]
    if lower in _PLURALS:
        return [cased_like(word, plural) for plural in _PLURALS[lower]]
    if lower in _UNCOUNTABLE or lower in _SAME_IN_PLURAL:
        return [word, word + "s"]
    if lower.endswith("sis"):
        return [word[:-2] + "es"]
    if re.search(r"[^su]s$", lower):
        return [word]
    if lower.endswith("man") and not re.search(r"(?:hu|ger|ro|sha|talis)man$", lower):
        return [word[:-2] + "en"]
    if re.search(r"(?:hal|shel|cal|sel|wol|lea|loa|thie)f$|(?:kni|wi|li)fe$", lower):
        return [word[: word.rindex("f")] + "ves"]
    return [_with_s(word)]


def _root(verb: str) -> str:
    return _VERB_PREFIX.sub("", verb)


def _conjugated(verb: str) -> list[tuple[str, Tag]]:
    stems = (
        [verb + verb[-1]] if _DOUBLES.search(verb) else [verb, *[verb + "l"] * bool(re.search("[^aeiou][ae]l$", verb))]
    )
    regular = [re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed" for stem in stems]
    root = verb if verb in _PAST else _root(verb)
    irregular = [verb.removesuffix(root) + form for form in _PAST.get(root, ())]
    third = {"have": "has"}.get(verb, verb + "es" if root in ("do", "go") else _with_s(verb))
    gerunds = [re.sub(r"(?<![eoy])e$", "", re.sub("ie$", "y", stem)) + "ing" for stem in stems]
    by_tag: dict[Tag, list[str]] = {"base": [verb], "third": [third], "gerund": gerunds}
    by_tag |= {"past": irregular[:1] or regular, "participle": irregular[-1:] or regular}
    return [(form, tag) for tag, forms in by_tag.items() for form in forms]


def _classes(word: str) -> str:
    """A word that is not listed is a noun, unless it ends as adjectives do."""
    if not word.isalpha():
        return "-"
    return tagger.word_classes().get(word.lower(), "J" if _ADJECTIVE.search(word) else "N")


def _is_adjective(term: str) -> bool:
    return _classes(term)[0] in "JPR" and "N" not in _classes(term)


def _classes_before(place: Place) -> str:
    word = re.search(r"(?<![\w'’])(\w+)[ -]$", place.before[-40:])
    return _classes(word[1] if word else "")


class EnglishInflection(Inflection):
    proxy_verb = "install"
    proxy_nouns = ("product", "document", "instrument", "vehicle", "machine", "bottle", "lamp", "window")
    idioms = """in order to, in order for, in order that, out of order, on account of, into account, in case of,
        in terms of, with respect to, in respect of, with regard to, in addition, in charge of, free of charge,
        on behalf of, by means of, of course, in fact, take part, takes part, took part, take place, takes place,
        took place, as a result, as a rule, in turn, for example, for instance, in the event of, in the event that,
        in line with, in place of, in view of, in the course of, on the basis of, on the other hand, at fault,
        in the form of, up to date, no matter, in force, into force, is subject to, are subject to, a number of"""
    plural_marker = "s"
    shows_person = False
    lists_all_forms = True

    def verb_evidence(self, term: str) -> int:
        if term.startswith("to "):
            return 2
        classes = tagger.word_classes().get(term.partition(" ")[0].lower(), "")
        if not classes or term.isupper():
            return 0
        if "V" not in classes:
            return -1
        return int("N" not in classes and (" " not in term or term.endswith((" in", " on", " off", " out", " up"))))

    def infinitive(self, term: str) -> str:
        return super().infinitive(term.removeprefix("to "))

    def noun_forms(self, term: str) -> list[Form]:
        end = found.start() if (found := _AFTER_HEAD.search(term)) else len(term)
        start = max(term.rfind(" ", 0, end), term.rfind("-", 0, end)) + 1
        plurals = (term[:start] + plural + term[end:] for plural in _plurals(term[start:end]))
        return [Form(term, "base"), *(Form(plural, "plural") for plural in plurals)]

    def verb_forms(self, term: str) -> list[Form]:
        verb, space, rest = term.partition(" ")
        return [Form(form + space + rest, tag) for form, tag in _conjugated(verb)]

    def agrees_alike(self, proxy: str, term: str) -> bool:
        """Only `a` and `an` can differ, which `agreeing` sees to."""
        return not _is_adjective(term)

    def is_verb(self, place: Place) -> bool | None:
        """A past form could be either a verb or an adjective, and is no noun anyway."""
        before, after = tagger.tokens(place.before), tagger.tokens(place.after)
        if place.before.endswith("-") or place.after.startswith("-") or not any(map(str.isalpha, before + after)):
            return None
        if place.text.istitle() and before[-1:] != [] and before[-1].isalpha():  # in a heading or a defined term
            return None
        word = place.text.lower()
        if not word.isalpha() or re.search("[^e]ed$", word) or not _PAST_FORMS.isdisjoint((word, _root(word))):
            return None
        return tagger.verb_score(before, word, after) > 0

    def usage(self, place: Place, plural: bool) -> Usage:
        following = _classes(next(re.finditer(r"[ -]?(\w*)", place.after))[1])
        return Usage(
            plural,
            bare=not re.search(r"(?i)\b(?:the|an?|th[eo]se|this|\w+'s) (?:\w+ ){0,2}$", place.before),
            after_noun="N" in _classes_before(place),
            before_noun="N" in following and not plural,
            is_adjective=_is_adjective(place.text),
        )

    def follows_modifier(self, place: Place) -> bool:
        return _classes_before(place)[0] == "N"

    def with_verb(self, sentence: str, term: str) -> str:
        proxy = re.search(rf"(?i)\b{self.proxy_verb}(|s|ed|ing)\b", sentence)
        if not proxy:
            return sentence
        before, after = sentence[: proxy.start()], sentence[proxy.end() :]
        past = "participle" if _AUXILIARY.search(before) else "past"
        tag = {"": "base", "s": "third", "ed": past, "ing": "gerund"}[proxy[1].lower()]
        return before + cased_like(proxy[0], next(f.text for f in self.verb_forms(term) if f.tag == tag)) + after

    def agreeing(self, place: Place, term: str, usage: Usage) -> list[Wording]:
        before, text, after = place
        is_modifier = _classes(next(re.finditer(r"[ -]?(\w*)", after))[1])[0] == "N"
        is_plural = text.lower() != term.lower() and not is_modifier
        if usage.plural and not is_plural and not is_modifier and _AFTER_PREPOSITION.search(before):
            return [Wording(before + self.plurals(text)[0] + after)]  # no verb depends on its number
        if is_plural and before.lower().endswith("this ") and not before[-6:-5].isalpha():
            return [Wording(f"{before[:-3]}ese {text}{after}")]
        article = _ARTICLE.search(before)
        if not article or (article[1] == "A" and re.search(r"\w A $", before)):  # as in `type A`
            return []
        before = before[: article.start()]
        if is_plural or (term.rpartition(" ")[2].lower() in _UNCOUNTABLE - _SAME_IN_PLURAL and not is_modifier):
            return [Wording(before + article[2] + cased_like(article[1], text) + after)]
        has_vowel = text[0] in "AEFHILMNORSX" if _SPELLED_OUT.match(text) else _VOWEL_SOUND.match(text)
        return [Wording(f"{before}{article[1][0]}{'n' * bool(has_vowel)} {article[2]}{text}{place.after}")]
