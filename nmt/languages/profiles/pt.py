"""Portuguese."""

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
    endings = {"ão": ("ões", "ães", "ãos"), "m": ("ns",), "l": ("is",)}
    forms = [noun.removesuffix(old) + new for old, news in endings.items() if noun.endswith(old) for new in news]
    return [NounForm(form, plural=True) for form in forms or [noun + ("es" if regex.search("[rsz]$", noun) else "s")]]


PROFILE = Language(
    relative_length=1.08,
    splitting=Splitting(
        openers=words(
            """A Agora Ainda Além Ao Apesar Após Aqui As Assim Até Caso Com Como Contudo Depois Desde Durante É Ela Elas
            Ele Eles Em Embora Enquanto Então Essa Esse Esta Este Eu Há Hoje Isso Isto Já Mas Na Não No Nós O Os Para
            Por Porém Portanto Quando Se Sem Também Todos Um Uma Você"""
        ),
        titles=words("Dr. Dra. Prof. Sr. Sra."),
        leading_abbreviations=words("aprox av cf dr dra eng ex exma exmo nº p.ex prof profa sr sra sras srs srta vs"),
        trailing_abbreviations="(?i)art|cap|cia|etc|fig|jr|ltda|min|núm|p[aá]gs?|séc|st|tel|vol",
        dangling_words=words("a ao as com da das de do dos e em na nas no nos o os ou para pela pelo por que um uma"),
    ),
    numbers=NumberWords(
        phrases=(Phrase("{} e mei[oa]", 0.5),),
        loose_phrases=(
            Phrase("amb[oa]s|dobr[oa]|par", 2),
            Phrase("dúzia", 12),
            Phrase("mei[oa]|metade", 0.5),
            Phrase("terço", 0.33),
        ),
        scales=(
            Scale("milh(?:ão|ões)", "milhões"),
            Scale(r"bilh(?:ão|ões)|mil milhões|bi\b", "bilhões"),
            Scale("trilh(?:ão|ões)", "trilhões"),
        ),
        negative="menos|negativ|abaixo",
        labels=r"versão|secç?ão|seção|capítulo|cláusula|artigo|sala|número|figura|tabela|\bn\.?º",
    ),
    times=TimeWords(midnight="meia-noite", noon="meio-dia"),
    concepts={
        "at_most": Concept("no máximo|não mais d?[oe]? ?que", "máxim|até|exced|limit|não", "no máximo"),
        "at_least": Concept("pelo menos|no mínimo|ao menos", "mínim|menos|mais", "pelo menos"),
        "more_than": Concept("mais de|mais do que", "mais|acima|super|maior|ultrapass", "mais de"),
        "less_than": Concept("menos de|menos do que", "meno[sr]|abaixo|inferior|quase", "menos de"),
        "negation": Concept(
            "não(?! só| apenas| somente)|nunca|jamais|nenhuma?",
            r"\b(?:não|nem|sem|nada|ninguém|pouc\w+)\b|\b(?:i[nmlr]|des)\w{4}|falt|evit|recus|\bneg|proib|imped|deix",
        ),
    },
    name_titles=r"(?:Sra?|Dra?|Profa?)\.",
    name_locales=("pt_BR", "pt_PT"),
    ambiguous_names=words("Aurora Clara Flor Flora Glória Graça Luz Mar Rosa Sol Vitória Peru"),
    address=r"(?:Rua|Avenida|Av\.|Praça|Travessa|Alameda)(?: d[aeo]s?| \p{Lu}\p{Ll}+){1,5},? \d{1,4}",
    inflection=Inflection(noun_forms=_plurals),
    spelling=Spelling(one_letter_words=words("A E É O"), short_negations=words("NÃO NEM SEM")),
    context=ContextWords(optional_words=words("o a os as um uma ele ela eles elas")),
    writing=Writing(
        quotation_marks=(("“", "”"), ("‘", "’")),
        after_suspended_hyphen=words("e ou"),
        inclusive_form=r"(?<!\w)(?:[OoAa]s?|\p{L}{2,}+(?<=[oe]s?|r|um))(?:\([ao]s?\)|/[ao]s?)(?!\w)",
        plain_form=lambda written: regex.split(r"\W", written)[0],
    ),
    addressing=Addressing(
        formal=Cues(
            "[oa] senhora?(?! (?-i:\\p{Lu}))|vossa excelência",
            salutation=r"prezad[oa]s?|exm[oa]s?\.?|excelentíssim[oa]s?",
        ),
        informal=Cues("tu|ti|teus?|tuas?|contigo", salutation="oi|querid[oa]s?"),
        plural="vocês",
    ),
    conjunctions=words("caso e embora enquanto mas onde ou pois porque quando que se"),
)
