"""Dutch."""

from nmt.languages.addressing import Addressing, Cues
from nmt.languages.concepts import Concept
from nmt.languages.inflection import Form, Inflection
from nmt.languages.profile import (
    ContextWords,
    Language,
    NumberWords,
    Phrase,
    Scale,
    Spelling,
    Splitting,
    TimeWords,
    Writing,
    words,
)


class _Inflection(Inflection):
    """A plural is recognised with either ending. No rule says which one to write."""

    def noun_forms(self, term: str) -> list[Form]:
        return [Form(term, "base"), *(Form(term + ending, "plural") for ending in ("en", "s"))]

    def plurals(self, term: str) -> list[str]:
        return []


PROFILE = Language(
    relative_length=1.1,
    splitting=Splitting(
        openers=words(
            """Als Bij Daarna Daarom Dan Dat De Deze Die Dit Door Een En Er Het Hier Hij Hoewel Ik In Maar Met Na Nu Om
            Omdat Ook Op Tijdens Toen U Uw Vandaag Volgens Voor Wanneer Wat We Wij Ze Zij Zo"""
        ),
        titles=words("Dhr. Dr. Mevr. Mr. Prof."),
        leading_abbreviations=words("bijv blz ca d.w.z dhr dr drs excl incl ir m.b.t mevr mr nr o.a prof t.a.v zgn"),
        trailing_abbreviations="(?i)art|enz|etc|fig|jr|mld|mln|tel",
        dangling_words=words("aan bij dat de een en het met naar of te van voor"),
    ),
    numbers=NumberWords(
        phrases=(Phrase("{}[eë]nhalf", 0.5), Phrase("anderhal(?:f|ve)", 1.5)),
        loose_phrases=(
            Phrase(r"beide|dubbel\w*|paar", 2),
            Phrase("dozijn", 12),
            Phrase("hal(?:f|ve)|helft", 0.5),
            Phrase("kwart", 0.25),
        ),
        scales=(Scale(r"miljoen|mln\b", "miljoen"), Scale(r"miljard|mld\b", "miljard"), Scale("biljoen", "biljoen")),
        negative=r"\bmin\b|minus|negatie|onder nul",
        labels=r"versie|sectie|hoofdstuk|artikel|paragraaf|kamer|nummer|figuur|afbeelding|tabel|\bnr\.",
    ),
    times=TimeWords(
        midnight="middernacht",
        noon="middag",
        phrases=(Phrase("half {}", -30), Phrase("kwart over {}", 15), Phrase("kwart voor {}", -15)),
    ),
    concepts={
        "at_most": Concept("hoogstens|maximaal|niet meer dan", r"maxim|\btot\b|hoog|overschr", "maximaal"),
        "at_least": Concept("minstens|minimaal|ten ?minste", "minim|minst|meer", "minstens"),
        "negation": Concept(
            "niet(?! alleen)|nooit|geen",
            r"\b(?:niet\w*|nee|noch|zonder|niemand|nergens|weinig|pas)\b|\bon(?!der|s\b|ze\b|t)\w{3}|loos|weiger|verb[oi]|voorkom",
        ),
    },
    name_titles=r"(?:[Dd]hr|[Mm]evr)\.",
    inflection=_Inflection(),
    spelling=Spelling(short_negations=words("GEEN NIET")),
    context=ContextWords(optional_words=words("de het een")),
    writing=Writing(
        quotation_marks=(("“", "”"), ("‘", "’")),
        closed_compounds=True,
        after_suspended_hyphen=words("als dan en noch of tot"),
    ),
    addressing=Addressing(
        formal=Cues("uw?", salutation="geachte"),
        informal=Cues("je|jij|jouw?|jullie", salutation="hoi|lieve"),
        plural="jullie",
    ),
    conjunctions=words("als dat en hoewel maar nadat of omdat terwijl voordat wanneer want zodat"),
)
