"""Telling orders from statements and questions. `Klicken Sie` can be either `klicke` or `klickst du`."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import regex

from nmt.languages.addressing import Clues
from nmt.languages.german import verbs
from nmt.languages.german.clauses import PREPOSITIONS, SUBJECTS, Clause, Sentence, Token
from nmt.languages.german.subjects import Subject
from nmt.languages.german.verbs import Forms, Person
from nmt.languages.profile import words

# What may stand before an imperative
_LEADING = words(
    """abschließend also alternativ andernfalls anschließend ansonsten außerdem bitte daher danach dann dazu deshalb
    doch einfach entweder erst gegebenenfalls hierzu ja jetzt nein nun oh ok okay schließlich sonst zuerst zuletzt
    zunächst"""
)
_LEADING_PHRASE = words("bei beim für nach vor zum zur")
# After a condition or an adverb, these say what will happen.
_RESULTS = words(
    """bekommen benötigen brauchen erfahren erhalten erklären erreichen finden gelangen haben profitieren riskieren
    sparen stimmen verlieren werden"""
)
_BEFORE_QUESTIONS = words("entschuldigen erzählen hören lassen raten sagen schauen sehen stellen verzeihen warten")
_WISH = regex.compile(
    r"\b(?:keine|angst|geduld|spaß|verständnis|vertrauen|mut|mitleid|dank|(?:schön|gut|toll|wunder|groß|angenehm)\w*)\b"
)
# As the first word of a text, these are more often a noun, an adjective or a verb whose `ich` is left out.
NOT_ORDERS = words(
    """acht alter arbeit beispiel beispiele bereich bereiche bitte brauche danke dank ehre einige ende erfolg erfolge
    fall fast fertig freue gleich gleiche grüße habe halt hoffe kürze lange liebe mal mein meine meister nähe reich
    reiche schon sicher stille verstehe weise werde wünsche"""
)
_ALSO_NOUNS = words(
    """antwort bad bau befehl befehle beginn beleg belege berg berge bericht berichte besitz besuch besuche betrag
    beweis beweise bild blick blicke blut bremse buch bürste dauer decke druck dusche eile erbe erhalt ertrag erwerb
    falle feier feuer film filme filter fisch fische fliege folge form frage frühstück fälle gebiet gebiete gebrauch
    geduld gewicht gewinn gewinne glaube gründe haft handel hass kauf klage klammer klappe kleid klemme klick klinge
    klingel koch kreuz krieg kriege lager land lauf leer leere lehre leiste lob lohn lüge mail mangel messe miete nagel
    opfer park pass pflanze pflege plan post presse probe rat rate rauch rede regel reis reise rolle ruhe salz schlaf
    schlag schleife schluck schmerz schraube schuld schule sieg sitz sitze sorge spalte spaß speicher spende sperre
    spiegel spiel spiele spritze stamm start stelle steuer stift stimme stopp strafe stream strecke streit stufe stärke
    suche summe säge tank tanz taste tausch teil teile test tipp träume twitter urteil verbrauch vergleich verkauf
    verlauf versuch versuche verweis verweise wechsel wein wert werte wette wunder wärme würfel zahl zelt zoom zweifel
    ärger"""
)
_OBJECT = regex.compile(
    r"[dm]ich|[dm]ir|uns|ih[mnr]|es|sie|das|den|die|dies(?:e[ns]?)?|(?:[dkms]?ein|unser)(?:en?)?|nicht|nie|bitte|doch|mal"
    r"|einfach|jetzt|alles?|weiter|niemals|dafür|dara\w+|zu"
)
_PLAIN_ORDERS = words("geh gib guck hilf hör iss komm lass lies mach nimm sag schau sieh sprich vergiss warte wirf")
_FAMILIAR = regex.compile(r"\b(?:du|dich|dir|dein\w*)\b")
# `Klingt gut` and `Freut mich` have left out their `es`.
_IMPERSONAL = words("dauern fehlen freuen gehen klingen kosten passen reichen scheinen stimmen tun")


class Order(NamedTuple):
    clause: Clause
    token: Token
    person: Person
    forms: Forms


def is_polite_order(sentence: Sentence, subject: Subject, clues: Clues, *, after_order: bool) -> bool:
    """`after_order` says that the reader's last predicate in this sentence was an order."""
    if subject.person != "Sie" or not subject.inverted:
        return False
    clause, (token, verb, _) = subject.predicate.clauses[0], subject.predicate.verbs[0]
    place, number, words = clause.tokens.index(token), sentence.clauses.index(clause), clause.words
    front, role = words[:place], clues.nearest(token.place, "question", "order", "subject")
    if verbs.imperative(verb) is None or clause.asks or words[place + 1] != "sie":
        return False
    is_request = "bitte" in words and not sentence.is_question
    if is_request or verb == "seien" or words[place : place + 3] == ["lassen", "sie", "uns"]:
        return True
    if sentence.is_question:  # `Sagen Sie, wo ist das?`
        is_followed = any(later.after_comma for later in sentence.clauses[number + 1 :])
        return verb in _BEFORE_QUESTIONS and not (number or front) and is_followed and role != "question"
    if verb == "haben":
        return not front and role != "question" and _WISH.search(" ".join(words)) is not None and clues.has("order")
    if after_order and clause.coordinated and verb != "werden":
        return True
    if not {*front} <= _LEADING and front[0] not in _LEADING_PHRASE:
        return False
    if not front and not _has_content(sentence.clauses[:number]):
        return role == "order" if verb == "werden" else role != "question"
    is_result = verb in _RESULTS and (words[-1] not in verbs.PARTICLES or verb == "stimmen")
    return not is_result and (role == "order" or not clues.complete)


def familiar_orders(sentence: Sentence, finite: Container[Clause], clues: Clues) -> Iterator[Order]:
    """The imperatives for `du` and `ihr`. `finite` holds the clauses that have a verb already.

    Most look like a noun, like a form for `ich` or `er`, or like the subjunctive of reported speech, and every text
    without cues passes through here. So one counts only where both the source and the German point to an order.
    """
    is_familiar = any(_FAMILIAR.search(" ".join(clause.words)) for clause in sentence.clauses)
    last: Person | None = None  # of the sentence's last order
    for number, clause in enumerate(sentence.clauses):
        place = next((n for n, word in enumerate(clause.words) if word not in _LEADING), 0)
        place -= clause.words[place - 1 : place + 1] == ["bitte", "ihn"]  # there `bitte` is the verb
        token, rest = clause.tokens[place], clause.tokens[place + 1 :]
        if clause in finite or token.is_noun or not _may_follow_order(rest):
            continue
        mains = [other for other in sentence.clauses[:number] if other.opener is None and not other.is_infinitive]
        is_first = not _has_content(mains) and not (sentence.is_question and clause is sentence.clauses[-1])
        goes_on = last is not None and any(later.coordinated for later in sentence.clauses[number:])
        is_placed = is_first or last is not None or "bitte" in clause.words[: place + 3] or token.word in _PLAIN_ORDERS
        is_asked = clues.has("order", near=token.place) or (is_familiar and (is_first or not clues.complete))
        if not (goes_on or (is_asked and (is_placed or (is_familiar and not _has_speaker(mains))))):
            continue
        later = sentence.clauses[number + 1 : number + 2]  # as in `Versuche, ruhig zu bleiben`
        leads_on = not rest and any(other.is_infinitive or other.opener is not None for other in later)
        plural = _for_du(token, rest, is_backed=is_familiar or goes_on or leads_on, is_first=not number and not place)
        person: Person = "du" if plural else "ihr"
        plural = plural or _for_ihr(token, rest, after_order=goes_on and last == "ihr")
        if plural and (forms := verbs.imperative(plural)):
            last = person
            yield Order(clause, token, person, forms)


def _for_du(token: Token, rest: Sequence[Token], *, is_backed: bool, is_first: bool) -> str | None:
    """`is_backed` says that the rest of the sentence points to an order too."""
    word, following, plural = token.word, rest[0].word if rest else "", verbs.ordered(token.word)
    if not (forms := plural and verbs.imperative(plural)):
        return None
    is_switch = following == "ein" and all(other.word in ("ein", "aus") for other in rest)  # `Vollbild ein/aus`
    has_object = _OBJECT.fullmatch(following) is not None and not is_switch
    if word in ("bitte", "halt", "werde"):  # `Halt dich fest`, `Werde Mitglied`
        is_order = bool(rest) and (rest[0].is_noun if word == "werde" else following in ("dich", "ihn"))
    elif word in NOT_ORDERS or (word in ("fehle", "gehe", "sei") and following in ("es", "denn")):
        is_order = False
    elif word in ("sei", "tritt"):  # these are forms for `er` too
        is_order = is_first or is_backed
    elif token.text != word and (word.removeprefix("um") in _ALSO_NOUNS or word.removesuffix("e") == word != forms.du):
        is_order = has_object or (word in ("pass", "klick") and following == "auf") or (is_backed and not rest)
    else:
        has_complement = has_object or following in {*verbs.PARTICLES, *PREPOSITIONS} - {"für", "von"}
        is_order = is_backed or has_complement or (word in _PLAIN_ORDERS and token.text[1:].islower())
    return plural if is_order else None


def _for_ihr(token: Token, rest: Sequence[Token], *, after_order: bool) -> str | None:
    """Where the form is also that for `er`, only `euch` or `euer` tells them apart."""
    if not (plural := token.verb("ihr")) or (rest and rest[0].word == "ihr"):
        return None
    has_own = any(regex.fullmatch(r"euch|eue?r\w*", other.word) for other in rest[:2]) and plural not in _IMPERSONAL
    if not (after_order or has_own or verbs.is_only_for_ihr(plural)):
        return None
    return "seien" if plural == "sind" else plural


def _may_follow_order(rest: Sequence[Token]) -> bool:
    """Not if the clause has a subject or another finite verb, or is like `wach zu bleiben`."""
    words = [token.word for token in rest]
    if {*words} & {*SUBJECTS, "du", "sich", "ist", "sind", "war", "waren", "hat", "wird", "wurde", "kann", "muss"}:
        return False
    is_adjective = words[:1] == ["zu"] and words[-1] in ("bleiben", "sein", "werden")
    return not is_adjective and not (rest and rest[0].text == "Sie")


def _has_speaker(clauses: Sequence[Clause]) -> bool:
    """Whether a verb after these may share their subject, as in `Ich komme und hole dich`."""
    return any(SUBJECTS & {*clause.words} for clause in clauses)


def _has_content(clauses: Sequence[Clause]) -> bool:
    """Whether they have more than a name, a greeting or a word such as `bitte`."""
    return any(
        token.is_singular_verb or token.verb("Sie") or token.word in {*SUBJECTS, "du"}
        for c in clauses
        for token in c.tokens
    )
