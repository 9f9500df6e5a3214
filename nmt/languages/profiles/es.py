"""Spanish."""

import regex

from nmt.languages.addressing import Addressing, Cues
from nmt.languages.concepts import Concept
from nmt.languages.profile import (
    ContextWords,
    Inflection,
    Language,
    NounForm,
    NumberWords,
    Phrase,
    Scale,
    Spelling,
    Splitting,
    TimeWords,
    Writing,
    words,
)


def _plurals(noun: str) -> list[NounForm]:
    stem = noun.replace("ión", "ion").removesuffix("z") + "c" * noun.endswith("z")
    return [NounForm(noun + "s" if noun[-1] in "aeiouáéó" else stem + "es", plural=True)]


PROFILE = Language(
    relative_length=1.1,
    splitting=Splitting(
        openers=words(
            """Además Ahora Al Aquí Así Aunque Como Con Cuando Desde Después Durante El Él Ella Ellas Ellos En Entonces
            Es Esa Ese Eso Esta Este Esto Hay Hoy La Las Lo Los Mientras No Nosotros Para Pero Por Se Según Si Sin
            También Todos Un Una Usted Ya Yo"""
        ),
        titles=words("Dr. Dra. Prof. Sr. Sra."),
        leading_abbreviations=words("aprox av avda cf dña dr dra ej lic p.ej prof sr sra sras sres srta vs"),
        trailing_abbreviations="(?i)art|cap|cía|etc|fig|jr|núm|págs?|tel|uds?|vol|ee|uu",
        dangling_words=words("a al con de del el en la las los o para por que su sus un una y"),
    ),
    numbers=NumberWords(
        phrases=(Phrase("{} y medi[oa]", 0.5),),
        loose_phrases=(
            Phrase("amb[oa]s|doble|par", 2),
            Phrase("docena", 12),
            Phrase("medi[oa]|mitad", 0.5),
            Phrase("tercio", 0.33),
        ),
        scales=(
            Scale("mill(?:ón|ones)", "millones"),
            Scale("mil millones|millardos?", "mil millones"),
            Scale("bill(?:ón|ones)", "billones"),
        ),
        negative="menos|negativ|bajo cero",
        labels=r"versión|sección|capítulo|cláusula|artículo|apartado|sala|número|figura|tabla|\bn\.?º",
    ),
    times=TimeWords(midnight="medianoche", noon="mediodía"),
    concepts={
        "at_most": Concept("como máximo|no más de", "máxim|hasta|exced|l[ií]mit|super", "como máximo"),
        "at_least": Concept("al menos|como mínimo|por lo menos", "mínim|menos|más", "al menos"),
        "negation": Concept(
            "no(?! s[oó]lo| obstante)|nunca|jamás",
            r"\b(?:no|ni|sin|nada|nadie|ning\w+|tampoco|poc\w+)\b|\b(?:i[nmlr]|des)\w{4}|falt|evit|\bn(?:ie|e)g|prohib|imp[ie]d|carec",
        ),
    },
    name_titles=r"(?:Sra?|Dra?|Prof)\.",
    inflection=Inflection(noun_forms=_plurals),
    spelling=Spelling(one_letter_words=words("A O Y"), short_negations=words("NO NI SIN")),
    context=ContextWords(optional_words=words("el la los las un una él ella ellos ellas")),
    writing=Writing(
        quotation_marks=(("«", "»"), ("“", "”")),
        after_suspended_hyphen=words("o y"),
        inclusive_form=r"(?<!\w)\p{L}{2,}+(?<=[oe]s?|r|[Uu]n)(?:\(as?\)|/as?)(?!\w)",
        plain_form=lambda written: regex.split(r"\W", written)[0],
    ),
    addressing=Addressing(
        formal=Cues("usted", salutation="estimad[oa]s?|muy señor(?:es)?"),
        informal=Cues(
            r"tú|tus?|ti|contigo|vosotr[oa]s|vuestr[oa]s?|eres|estás|tienes|puedes|quieres", salutation="querid[oa]s?"
        ),
        plural="vosotr[oa]s|vuestr[oa]s?|ustedes|os",
    ),
    conjunctions=words("aunque cuando donde mientras o pero porque pues que si sino y"),
)
