"""A German verb's forms for `Sie`, `du` and `ihr`. All words here are in small letters.

The form for `Sie` is the key to the others. In the present tense it is the infinitive.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import regex

from nmt.languages.profile import words

Person = Literal["Sie", "du", "ihr"]


class Forms(NamedTuple):
    Sie: str
    du: str
    ihr: str

    def of(self, person: Person) -> str:
        return self[self._fields.index(person)]


def _table(text: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in text.split())


# The form for `du`, where the stem changes. If `e` becomes `i`, the imperative changes with it.
_CHANGED_STEMS = _table(
    """sind:bist haben:hast werden:wirst wissen:weißt können:kannst müssen:musst dürfen:darfst wollen:willst mögen:magst
    tun:tust seien:seist befehlen:befiehlst bergen:birgst brechen:brichst empfehlen:empfiehlst erschrecken:erschrickst
    essen:isst fressen:frisst geben:gibst gelten:giltst helfen:hilfst lesen:liest messen:misst nehmen:nimmst
    schmelzen:schmilzt sehen:siehst sprechen:sprichst stechen:stichst stehlen:stiehlst sterben:stirbst treffen:triffst
    treten:trittst verderben:verdirbst vergessen:vergisst werben:wirbst werfen:wirfst blasen:bläst braten:brätst
    empfangen:empfängst fahren:fährst fallen:fällst gefallen:gefällst fangen:fängst geraten:gerätst graben:gräbst
    halten:hältst laden:lädst lassen:lässt laufen:läufst raten:rätst saufen:säufst schlafen:schläfst schlagen:schlägst
    stoßen:stößt tragen:trägst wachsen:wächst waschen:wäschst"""
)
MODALS = words(
    """können müssen dürfen wollen sollen mögen möchten könnten konnten müssten mussten dürften durften wollten sollten
    mochten"""
)
AUXILIARIES = MODALS | words("sind waren wären seien haben hatten hätten werden wurden würden")
_SINGULAR_AUXILIARIES = words("ist war hat wird kann muss darf will soll mag weiß") | {
    plural[:-1] for plural in AUXILIARIES if plural.endswith(("ten", "ären", "rden"))
}
_STRONG_PASTS = words(
    """aßen baten begannen blieben boten brachten brachen bräuchten dachten empfahlen empfanden empfingen fanden fänden
    fielen fingen flogen fuhren gaben gäben gewannen gingen griffen halfen hielten hießen hingen hoben kamen kämen
    kannten lagen lasen liefen ließen litten luden nahmen nannten rannten riefen sahen sähen sandten sangen saßen
    schieden schienen schliefen schlossen schlugen schnitten schossen schrieben sprachen sprangen standen starben
    stiegen taten täten trafen tranken traten trugen vergaßen verloren wandten warben warfen wiesen wussten wüssten
    zogen"""
)
# An imperative ends in -e, as in instructions, unless the verb is strong or one of the commonest in speech.
_SHORT_IMPERATIVES = words(
    """beißen bleiben bringen denken fahren fallen fangen fragen gehen glauben greifen gucken haben hängen hauen heben
    holen hören kommen lassen laufen legen machen passen rufen sagen schauen schicken schieben schlafen schlagen
    schreiben setzen springen stehen steigen stellen stoßen tragen trinken waschen zeigen ziehen"""
)
_INSEPARABLE = words("be ent er ver zer miss über unter hinter wider wieder durch um voll")
PARTICLES = words(
    """ab an auf aus auseinander bei bereit da dar davon dazu durch ein entgegen fern fertig fest fort frei heim her
    heran heraus herein herum herunter hervor hier hin hinauf hinaus hinein hinunter hinzu hoch kennen klar los mit nach
    nieder offen raus rein rüber runter sicher statt teil um vor voran voraus vorbei wahr weg weiter wieder zu zurecht
    zurück zusammen"""
)
_PREFIXES = tuple(sorted(_INSEPARABLE | PARTICLES))
_LOAN_VERB, _TAKES_N = regex.compile(r"\w{3,}ieren"), regex.compile(r"(?<!i)e[lr]$|tu$")
_ENDINGS = {"Sie": r"..(?:en|e[lr]n)$", "du": r"..[sßxz]t$", "ihr": r"..t$"}


@lru_cache(2000)
def conjugated(plural: str) -> Forms:
    prefix, verb = _divided(plural)
    stem = verb.removesuffix("n").removesuffix("e")
    needs_e = regex.search(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$", stem)
    du = stem + ("est" if needs_e else "t" if stem.endswith(tuple("sßxz")) else "st")
    ihr = "seid" if verb in ("sind", "seien") else stem + ("et" if needs_e else "t")
    return Forms(plural, prefix + _CHANGED_STEMS.get(verb, du), prefix + ihr)


def imperative(plural: str) -> Forms | None:
    """None for a past tense, and for a verb that gives no orders."""
    prefix, verb = _divided(plural)
    if (verb in AUXILIARIES - {"haben", "werden", "seien"}) or verb in ("gelten", "wissen") or _is_past(verb):
        return None
    forms, stem = conjugated(plural), verb.removesuffix("n").removesuffix("e")
    changed = _CHANGED_STEMS.get(verb, "")
    if verb != "werden" and "i" in changed:
        return forms._replace(du=prefix + changed.removesuffix("t" if stem.endswith("s") else "st"))
    if (verb in _SHORT_IMPERATIVES and not prefix) or verb in ("lassen", "eilen", "tun"):
        return forms._replace(du=prefix + stem)
    return forms._replace(du=prefix + (stem[:-2] + "le" if verb.endswith("eln") else stem + "e"))


@lru_cache(10_000)
def known(word: str, person: Person) -> str | None:
    """The form for `Sie`, if the word is a known verb's form for this person."""
    changed = (prefix + _changed_back()[rest] for prefix, rest in _divisions(word) if rest in _changed_back())
    candidates = ("sind", *_by_rule(word), *changed)
    return next((plural for plural in candidates if _is_verb(plural) and _has_form(plural, person, word)), None)


def guessed(word: str, person: Person) -> str | None:
    """The same for any word with the right ending, where its place shows that it is a verb. A participle is none."""
    if (plural := known(word, person)) or not regex.search(_ENDINGS[person], word):
        return plural
    if any(rest.startswith("ge") for _, rest in _divisions(word)):
        return None
    return next((plural for plural in _by_rule(word) if _has_form(plural, person, word)), None)


def ordered(word: str) -> str | None:
    """The form for `Sie`, if the word is a known verb's imperative for `du`, with or without its final -e."""
    stem = word.removesuffix("e")
    changed = (known(word + ending, "du") for ending in ("st", "t") if "i" in word)  # `gib`, `lies`
    for plural in (stem + "en", stem + "n", stem[:-1] + "eln", *changed):
        forms = imperative(plural) if plural and _is_verb(plural) else None
        if forms and forms.du.removesuffix("e") == stem and not _is_separable(forms.Sie):
            return forms.Sie
    return None


def is_singular(word: str) -> bool:
    """Whether the word is a known verb's form for `er`. Some participles look the same."""
    if word in _SINGULAR_AUXILIARIES:
        return True
    if word.endswith("t") and (known(word, "ihr") or known(word[:-1] + "st", "du") or known(word + "st", "du")):
        return True
    return not word.endswith("en") and _is_past(_divided(word.removesuffix("e") + "en")[1])


def is_only_for_ihr(plural: str) -> bool:
    """Whether the verb's form for `ihr` differs from that for `er`."""
    verb = _divided(plural)[1]
    return verb in _CHANGED_STEMS.keys() - {"tun"} or verb in AUXILIARIES or _is_past(verb)


def has_prefix(plural: str) -> bool:
    return bool(_divided(plural)[0])


def _has_form(plural: str, person: Person, word: str) -> bool:
    """It may have the -e- of the subjunctive, and a model may forget to change the stem."""
    others = {"Sie": [], "du": [plural[:-1] + "st", plural[:-2] + "st"], "ihr": [plural[:-1] + "t"]}
    return word == conjugated(plural).of(person) or word in others[person]


def _by_rule(word: str) -> Iterator[str]:
    """What the form for `Sie` may be, the likeliest first."""
    if word.endswith("n"):
        yield word
    for ending in ("est", "st", "et", "t")[:: -1 if word.endswith("sst") else 1]:
        if (stem := word.removesuffix(ending)) != word and not stem.endswith("e"):
            yield from [stem + "n"] if _TAKES_N.search(stem) else []
            yield stem + "en"


def _is_verb(plural: str) -> bool:
    verb = _divided(plural)[1]
    return verb in _listed() or _is_past(verb) or bool(_LOAN_VERB.fullmatch(verb))


def _is_past(verb: str) -> bool:
    if verb in _STRONG_PASTS or verb in _listed() or not verb.endswith("ten"):
        return verb in _STRONG_PASTS
    return any(_is_verb(present) for present in _by_rule(verb.removesuffix("en")))


def _is_separable(plural: str) -> bool:
    prefix = _divided(plural)[0]
    return bool(prefix) and not prefix.startswith(tuple(_INSEPARABLE))


@lru_cache(10_000)
def _divided(plural: str) -> tuple[str, str]:
    """A verb's prefixes and the listed verb after them. A verb that is not listed has no prefix."""
    return next((parts for parts in _divisions(plural) if parts[1] in _listed()), ("", plural))


def _divisions(word: str, depth: int = 2) -> Iterator[tuple[str, str]]:
    yield "", word
    for prefix in _PREFIXES if depth and word.startswith(_PREFIXES) else ():
        if word.startswith(prefix):
            yield from ((prefix + more, rest) for more, rest in _divisions(word.removeprefix(prefix), depth - 1))


@cache
def _changed_back() -> dict[str, str]:
    return {du: plural for plural, du in _CHANGED_STEMS.items()}


@cache
def _listed() -> frozenset[str]:
    lines = Path(__file__).with_name("verbs.txt").read_text(encoding="utf-8").splitlines()
    listed = {word for line in lines if not line.startswith("#") for word in line.split()}
    return frozenset({*listed, *_CHANGED_STEMS, *AUXILIARIES, *_STRONG_PASTS})
