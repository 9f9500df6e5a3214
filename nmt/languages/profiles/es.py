"""Spanish."""

import regex

from nmt.languages.addressing import Addressing, Cues
from nmt.languages.concepts import Concept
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
from nmt.languages.romance import RomanceInflection, Verbs


def _plurals(word: str) -> list[str]:
    stem = regex.sub(r"[áéíóú](?=[ns]$)", lambda vowel: "aeiou"["áéíóú".index(vowel[0])], word)
    if stem == word and word.endswith(("s", "x")):
        return [word]
    return [word + "s" if word[-1] in "aeiouáéó" else regex.sub("z$", "c", stem) + "es"]


_INFLECTION = RomanceInflection(
    word_plurals=_plurals,
    links=words("a al con de del en para por sin sobre"),
    verbs=Verbs(
        proxy="instalar",
        tags="base base third base base base base past past past participle participle participle "
        "participle gerund base base",
        endings={
            "ar": "ar o a an amos e en é ó aron ado ada ados adas ando ará arán",
            "er": "er o e en emos a an í ió ieron ido ida idos idas iendo erá erán",
            "ir": "ir o e en imos a an í ió ieron ido ida idos idas iendo irá irán",
        },
        nouns=words("alquiler auxiliar bar deber ejemplar hogar lugar mar mujer par pilar poder radar taller titular"),
        respelled={"ar": ((r"c\|(?=[eé])", "qu|"), (r"g\|(?=[eé])", "gu|"), (r"z\|(?=[eé])", "c|"))},
    ),
    determiners="el la, los las, un una, unos unas, este esta, estos estas, nuestro nuestra, todos todas",
    before_verb=words("yo él ella usted nosotros ellos ellas ustedes no se le me también ya favor"),
    feminine=r"\w*(?:[cstx]ión|unión|región|[dt]ad|tud|umbre|icie|ez|iz|a)(?<!\b(?:día|mapa|clima|idioma)|[lmt]ema|grama|ista)"
    r"|base|calle|clase|clave|corriente|fase|foto|fuente|imagen|ley|llave|luz|mano|mujer|noche|orden|pared|parte|patente"
    r"|razón|red|salud|sede|señal|serie|sucursal|torre",
    proxy_nouns=("producto", "documento", "instrumento", "vehículo", "máquina", "botella", "lámpara", "ventana"),
)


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
    inflection=_INFLECTION,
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
