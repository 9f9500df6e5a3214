"""Portuguese."""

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
    endings = {"ão": "ões ães ãos", "m": "ns", "el": "éis eis", "ol": "óis", "ês": "eses", "ás": "ases", "l": "is"}
    endings = {"vel": "veis", "il": "is eis", **endings}
    if old := next((old for old in endings if word.endswith(old)), None):
        return [word.removesuffix(old) + new for new in endings[old].split()]
    return [word + ("" if word.endswith(("s", "x")) else "es" if word.endswith(("r", "z")) else "s")]


_TOWN = r"\p{Lu}\p{Ll}+(?: (?:d[aeo]s? )?\p{Lu}\p{Ll}+){0,3}"
_INFLECTION = RomanceInflection(
    word_plurals=_plurals,
    links=words("a à ao aos às com da das de do dos em na nas no nos para pela pelo por sem sobre"),
    verbs=Verbs(
        proxy="instalar",
        tags="base base third base base base base past past past past past participle participle "
        "participle participle gerund base base base base",
        endings={
            "ar": "ar o a am amos e em ei ou aram ava avam ado ada ados adas ando ará arão aremos arem",
            "er": "er o e em emos a am i eu eram ia iam ido ida idos idas endo erá erão eremos erem",
            "ir": "ir o e em imos a am i iu iram ia iam ido ida idos idas indo irá irão iremos irem",
        },
        nouns=words(
            """andar auxiliar bar celular colher dever elevador exemplar hangar jantar lar lugar mar militar mulher par
            parecer particular patamar pilar poder prazer radar scanner ser talher titular"""
        ),
        respelled={
            "ar": ((r"c\|e", "qu|e"), (r"g\|e", "gu|e"), (r"ç\|e", "c|e")),
            "er": ((r"c\|(?=[ao])", "ç|"), (r"g\|(?=[ao])", "j|")),
            "ir": ((r"g\|(?=[ao])", "j|"), (r"(?<=[^gq]u)\|i(?=d|$|ram|mos)", "|í"), (r"(?<=[^gq]u)\|e$", "|i")),
        },
    ),
    determiners="""o a, os as, um uma, uns umas, do da, dos das, no na, nos nas, ao à, aos às, pelo pela, pelos pelas,
        este esta, estes estas, esse essa, esses essas, deste desta, neste nesta, seu sua, seus suas, meu minha,
        nosso nossa, nossos nossas, todos todas, dois duas, novo nova, novos novas, outro outra, nenhum nenhuma""",
    before_verb=words("eu ele ela você nós eles elas vocês não se lhe me também já favor"),
    feminine=r"\w*(?:[çsxz]ão|gestão|questão|união|opinião|região|dade|gem|tude|[io]se|ície|ez|iz|[aã])"
    r"(?<!\b(?:dia|mapa|clima|idioma|planeta|cora\wão|guarda)|[lmt]ema|grama|loma|toma|ista|juiz|nariz|verniz)"
    r"|base|carne|chave|classe|cor|corrente|dor|equipe|fase|filial|flor|fonte|foto|frase|frente|grade|haste|hélice|interface"
    r"|lei|lente|luz|mãe|mão|morte|mulher|noite|ordem|parede|parte|patente|pele|ponte|rede|saúde|sede|série|torre|central",
    idioms="""por conta de, em conta, a fim de, de acordo com, por meio de, em caso de, por parte de, por exemplo,
        de forma, de modo, em vigor, em termos de, em relação, com base, a título de, em função de, no entanto""",
    proxy_nouns=("produto", "documento", "instrumento", "veículo", "máquina", "garrafa", "lâmpada", "janela"),
)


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
        "from": Concept("a partir de", r"desde|partir|mínim|acima", "a partir de"),
        "unless": Concept(
            "a menos que|a não ser que|salvo se",
            r"salvo|exce[pç]?t|\b(?:sem|até|só|somente|apenas)\b|\b(?:se|caso|enquanto)\b.{0,60}\bnão\b",
        ),
        "negation": Concept(
            "não(?! só| apenas| somente)|nunca|jamais|nenhuma?",
            r"\b(?:não|nem|sem|nada|ninguém|pouc\w+)\b|\b(?:i[nmlr]|des)\w{4}|falt|evit|recus|\bneg|proib|imped|deix",
        ),
    },
    name_titles=r"(?:Sra?|Dra?|Profa?)\.",
    name_locales=("pt_BR", "pt_PT"),
    ambiguous_names=words("Aurora Clara Flor Flora Glória Graça Luz Mar Rosa Sol Vitória Peru"),
    address=r"(?:Rua|Avenida|Av\.|Praça|Travessa|Alameda)(?: d[aeo]s?| \p{Lu}\p{Ll}+){1,5},? \d{1,4}"
    rf"|(?<=^|, )(?:(?:CEP:? )?\d{{5}}-\d{{3}}|\d{{4}}-\d{{3}}) {_TOWN}(?=$|[,.]| ?[-–/] ?[A-Z]{{2}}\b)",
    inflection=_INFLECTION,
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
