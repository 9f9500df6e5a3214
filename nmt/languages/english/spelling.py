"""British and American spelling. Words are only respelled, so `lorry` never becomes `truck`."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex


class _Rule(NamedTuple):
    """The letters that differ, between patterns for the rest of the word."""

    before: str
    american: str
    british: str
    after: str = "s?"


def _any(stems: str) -> str:
    return "(?:{})".format("|".join(stems.split()))


_PREFIX = _any("de dis inter mal mis multi non over pre re semi un under") + "?"
_AFTER_VERB = "e[ds]?|ing(?:ly)?|ers?|abl[ey]"
# In these, -ise or -ize is part of the stem, or -is ends a noun.
_NO_SUFFIX = _any(
    r"""advert \w*adv an appr ar ass cannab caps cer chast chem chrysal circumc clitor compr comprom conc dem desp dev
    enterpr exc exerc exorc expert \w*franch highr improv inc mant merchand moonr mort parad pelv pen pr pract
    \w*pr[eé]c prem prom repr rev sunr superv surm surpr telev treat trell upr val \w*(?:derm|glott|pol)(?=ises)
    \w*[aeouw] (?:bite|down|file|font|full|life|mid|out|over|super|under|up)?s"""
)
_BEFORE_OUR = _any(
    """arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab neighb parl ranc rig rum sav
    savi splend succ tum val vap vig"""
)
_AFTER_OUR = "s?|ed|ings?|ers?|abl[ey]|ful(?:ly)?|less|ites?|itism|hoods?|ly|blind|fast"
_RULES = (
    _Rule(rf"od|\w*{_BEFORE_OUR}", "or", "our", rf"{_AFTER_OUR}|(?<=viou?r)al(?:ly)?|(?<=(?:sav|arm)ou?r)y"),
    _Rule(rf"(?!{_PREFIX}{_NO_SUFFIX}i[sz][aei])\w{{3,}}", "iz", "is", rf"{_AFTER_VERB}|ation(?:s|al|ally)?"),
    _Rule(r"\w*" + _any("anal catal dial electrol hydrol paral"), "yz", "ys", "ed?|ing|ers?|(?<=z)es"),
    _Rule(
        _any(r"calib (?:epi|data)?cent fib (?:centi|deci|hecto|milli)?lit lust meag sab somb spect (?:amphi)?theat")
        + "|(?:centi|deci|kilo|milli|nano)met",
        "er",
        "re",
        "s?|glass|board|line|piece",
    ),
    _Rule(_PREFIX + "cent", "er", "r", "ed|ing"),
    _Rule(
        _PREFIX
        + _any(
            """bevel cancel channel chisel counsel dial duel equal fuel funnel initial jewel label level marshal marvel
            model panel pedal pencil quarrel rival shovel signal snorkel spiral swivel total travel tunnel ravel"""
        ),
        "",
        "l",
        "ed|ing|[eo]rs?|ous(?:ly)?",
    ),
    _Rule(_PREFIX + _any("distil enrol enthral fulfil instil"), "l", "", "s?|ments?"),
    _Rule("instal", "l", "", "ments?"),
    _Rule("skil|wil", "l", "", "ful(?:ly)?"),
    _Rule(_any(r"defen offen preten"), "s", "c", "es?|eless"),
    _Rule(_PREFIX + "practi", "c", "s", "ed|ing"),
    _Rule(
        "an|gyn|h|leuk|orthop|p", "", "a", _any(r"emi[ac] esthe\w+ ecolog\w+ edics? ediatri\w+ emo(?:glob|rrh|phil)\w+")
    ),
    _Rule("diarrh|", "", "o", "(?<=rrho?)ea|estrogens?|esophagus|edema"),
    _Rule("m|sm", "o", "ou", "ld(?:s|ed|ings?|y|er(?:s|ed|ing)?)?"),
)
# Each has the American spelling first. A final * stands for the endings -s, -ed, -ing, -al, -ally and -ism.
_WORDS = """
    aging:ageing airplane*:aeroplane aluminum:aluminium analog:analogue archeological:archaeological
    archeology:archaeology artifact*:artefact catalog:catalogue cataloged:catalogued cataloging:cataloguing
    catalogs:catalogues checkbook*:chequebook cozy:cosy gray*:grey grayscale:greyscale jewelry:jewellery
    lackluster:lacklustre licorice:liquorice maneuver:manoeuvre maneuverable:manoeuvrable maneuvered:manoeuvred
    maneuvering:manoeuvring maneuvers:manoeuvres medalist*:medallist miter:mitre mom*:mum mustache*:moustache
    pajamas:pyjamas panelist*:panellist plow*:plough skeptic*:sceptic specialties:specialities specialty:speciality
    woolen:woollen"""
# British English has these American spellings too, for another meaning or as a choice.
_ONLY_TO_AMERICAN = """
    acknowledgment*:acknowledgement check*:cheque curb*:kerb draft*:draught judgment*:judgement learned:learnt
    license*:licence meter*:metre practice*:practise program*:programme stories:storeys story:storey sulfate*:sulphate
    sulfur:sulphur sulfuric:sulphuric tire*:tyre"""
_BEFORE_VERB = r"\b(?:to|can|could|may|might|must|shall|should|will|would|not|hereby|I|you|we|they|s?he|who|please) "
_NUMBER = _any(r"two three four five six seven eight nine ten \w+teen (?:twen|thir|for|fif)ty hundred thousand few")
_AMOUNT = rf"(?:\d|\b(?:{_NUMBER}|square|cubic|per|half a))"
_EVENT = _any(
    """aid apprenticeship bonus conference cultural development education(?:al)? election entertainment event exchange
    festival funding government investment loyalty mentoring partner radio reform research rewards study support
    television training tv work"""
)
# Where they are British for the meaning that the neighbouring words show.
_IN_CONTEXT = {
    rf"(?<!{_BEFORE_VERB})(?:sub)?licen(s)es?": "c",
    r"(?<=\b(?:subject|access|according) to )licen(s)es?": "c",
    rf"(?<={_BEFORE_VERB})(?<!\b(?:theory|contrary|close) to )practi(c)es?": "s",
    rf"(?<={_AMOUNT}[ \xa0-])met(er)s?(?! reading)": "re",
    r"(?<=(?:hundreds|thousands) of |\bin )met(er)s|met(er)s?(?= (?:long|high|wide|deep|away))": "re",
    rf"(?<!{_BEFORE_VERB})t(i)res?(?! of| out| easily| quickly)": "y",
    rf"(?<=\b{_EVENT} )program()s?": "me",
    r"(?<=\b(?:by|bank|blank|travell?er['’]s) )che(ck)s?(?![ -](?:in|out|box|list))": "que",
    r"(?<=(?:\d|two|three|four|five|multi|single)-)stor()y": "e",
}
# With a capital, these are mostly part of a name, which keeps its spelling: `World Health Organization`.
_IN_NAMES = regex.compile(r"(?:Cent|Theat|Organi|Lab|Harb|Defen|Program|Hono|Gr[ae]y|Tyre|Tire|Mo[mu]?ld|Arm|Sab)\w*")
_BESIDE_NAME = regex.compile(r"(?<=[\w\p{Co}],? )|\w+ (?:of |for )?[\p{Lu}\p{Co}]")
_WORD = regex.compile(r"\b\p{L}{3,}\b")


def british(text: str) -> Iterator[tuple[int, int, str]]:
    return _respelled(text, to_british=True)


def american(text: str) -> Iterator[tuple[int, int, str]]:
    return _respelled(text, to_british=False)


def _respelled(text: str, *, to_british: bool) -> Iterator[tuple[int, int, str]]:
    for match in _WORD.finditer(text):
        word = match[0]
        new = _word(word.lower(), to_british) or (_in_context(text, match) if to_british else None)
        if new and not (_IN_NAMES.fullmatch(word) and _BESIDE_NAME.match(text, match.start())):
            yield *match.span(), new.upper() if word.isupper() else new.title() if word.istitle() else new


@lru_cache(10_000)
def _word(word: str, to_british: bool) -> str | None:
    if listed := _listed(to_british).get(word):
        return listed
    for pattern, new in _compiled(to_british):
        if match := pattern.fullmatch(word):
            return match[1] + new + match[2]
    return None


def _in_context(text: str, word: regex.Match[str]) -> str | None:
    if not word[0].lower().startswith(("lic", "sublic", "pra", "met", "tir", "pro", "che", "sto")):
        return None
    for pattern, new in _IN_CONTEXT.items():
        if match := regex.match(rf"(?i)(?|{pattern})\b", text, pos=word.start()):
            return (text[word.start() : match.start(1)] + new + text[match.end(1) : word.end()]).lower()
    return None


@cache
def _compiled(to_british: bool) -> list[tuple[regex.Pattern[str], str]]:
    rules = ((r, r.american, r.british) if to_british else (r, r.british, r.american) for r in _RULES)
    return [(regex.compile(f"({rule.before}){old}({rule.after})"), new) for rule, old, new in rules]


@cache
def _listed(to_british: bool) -> dict[str, str]:
    listed = {}
    for entry in (_WORDS if to_british else _WORDS + _ONLY_TO_AMERICAN).split():
        first, second = entry.replace("*", "").split(":")
        for ending in ("", "s", "ed", "ing", "al", "ally", "ism") if "*" in entry else ("",):
            listed[first + ending] = second + ending
    return listed if to_british else {second: first for first, second in listed.items()}
