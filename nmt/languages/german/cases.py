"""Whether a pronoun is dative, where its form does not show it: `Setzen Sie sich`, but `Merken Sie sich das`."""

import regex

from nmt.languages.german import verbs
from nmt.languages.german.clauses import ACCUSATIVE_PREPOSITIONS, DATIVE_PREPOSITIONS, Clause, Sentence
from nmt.languages.profile import words

_DATIVE_VERBS = words(
    """aneignen angewöhnen abgewöhnen angucken anhören anschauen ansehen antun ausdenken ausleihen ausmalen aussuchen
    besorgen bestellen borgen brechen durchlesen einbilden eingestehen einprägen erhoffen erlauben freinehmen ersparen
    gefallen geben gönnen helfen holen kaufen leihen leisten merken nehmen notieren sagen schaden sparen suchen
    überlegen verdienen verschaffen verzeihen vornehmen vormachen vorstellen vorwerfen wehtun widersprechen wünschen
    zulegen zutrauen zuziehen"""
)
_GIVING_VERBS = words(
    """anbieten antworten berichten danken empfehlen erklären erzählen fehlen folgen glauben gehorchen geschehen
    gratulieren mitteilen schulden stehen passen raten schenken schicken schreiben senden versichern versprechen
    vertrauen zeigen zuhören zustimmen"""
)
# A noun phrase after these is no accusative object.
_ACCUSATIVE_VERBS = words(
    """anmelden anschließen ausruhen beeilen befinden benehmen entscheiden entspannen erinnern fragen freuen fühlen
    gedulden kümmern melden nähern nennen stellen treffen verhalten wenden widmen"""
)
_DATIVE_PHRASE = regex.compile(
    r"\b(?:sorgen(?=.* machen)|gedanken|hoffnungen|mühe|zeit(?=.* lassen)|hände|haare|zähne|im klaren|behilflich|böse"
    r"|dankbar|einig|leicht(?= machen)|schuldig|treu|weh|einfallen)\b"
    r"|\b(?:sicher|unsicher|bewusst)\b(?=.*\b(?:sind|sein|seien|waren|werden|machen)\b)"
)
_ADVERBS = (
    r"(?:(?:auch|bitte|dann|denn|doch|einfach|erst|etwa|gleich|immer|jetzt|mal|nicht|noch|nun|nur|schon|selbst|so"
    r"|vielleicht|zuerst|\w+lich) )*"
)
_DETERMINER = r"d(?:ie|as|en)|dies(?:e[ns]?)?|(?:[dkms]?ein|ihr|unser)(?:en?)?|alles?|nichts"
_MEASURE = r"(?:\w+ )?(?:bisschen|wenig|Augenblick|Jahre?|Mal|Minuten?|Moment|Nacht|Stunden?|Tage?|Weile|Wochen?)\b"
_ADJECTIVE = r"(?!ohne|gegen|neben|wegen|zwischen|[dms]?eines|des|jede)\w+e[ns]? "
_OBJECT = regex.compile(rf"{_ADVERBS}(?:(?i:{_DETERMINER})\b(?! {_MEASURE})|(?:{_ADJECTIVE}|etwas )?(?!Ihr)\p{{Lu}})")


def is_dative_reflexive(sentence: Sentence, clause: Clause, place: int) -> bool:
    """For the `sich` at this place in the clause."""
    words = clause.words
    if (before := words[place - 1] if place else "") in DATIVE_PREPOSITIONS | ACCUSATIVE_PREPOSITIONS:
        return before in DATIVE_PREPOSITIONS
    lemmas = infinitives(clause)
    following = " ".join(token.text for token in clause.tokens[place + 1 :])
    if "vorstellen" in lemmas and regex.match(rf"{_ADVERBS}(?:bei|de[mr]|kurz|uns|mir)\b", following):
        return False
    if "vorstellen" in lemmas and clause is sentence.clauses[-1] and regex.fullmatch(rf"{_ADVERBS}vor\w*", following):
        return clause.opener is not None or bool({"es", "das"} & {*words})
    if lemmas & _DATIVE_VERBS or _DATIVE_PHRASE.search(" ".join([*words, *lemmas])):
        return True
    return not lemmas & _ACCUSATIVE_VERBS and (before in ("es", "ihn") or _OBJECT.match(following) is not None)


def infinitives(clause: Clause) -> set[str]:
    """The infinitives of its verbs. A particle at the end is joined to them."""
    found: set[str | None] = set()
    for token in clause.tokens:
        if not token.is_noun:
            plain = regex.sub(r"^(\w*?)(?:zu|ge)(?=\w{4})", r"\1", token.word)  # an infinitive with zu, or a participle
            for form in (token.word, plain):
                found |= {
                    verbs.known(form, "ihr"),
                    verbs.known(form, "Sie"),
                    verbs.known(form + "n", "Sie"),
                    verbs.known(form[:-1] + "st", "du"),
                }
    particle = clause.words[-1]
    return {particle * (particle in verbs.PARTICLES - {"sicher"}) + verb for verb in found if verb}


def is_dative(clause: Clause, place: int) -> bool:
    """For the `euch` at this place in the clause, which is `Ihnen` or `Sie`."""
    lemmas = infinitives(clause)
    if clause.words[place - 1 : place] and clause.words[place - 1] in ACCUSATIVE_PREPOSITIONS:
        return False
    return bool(lemmas & _GIVING_VERBS) or (
        not lemmas & {"bitten", "ansehen", "anhören", "hören", "holen", "suchen"}
        and is_dative_reflexive(Sentence([clause], is_question=False), clause, place)
    )
