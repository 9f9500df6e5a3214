"""German."""

from collections.abc import Iterator

import regex

from nmt.languages.concepts import Concept
from nmt.languages.german.addressing import ADDRESSING
from nmt.languages.german.inflection import GermanInflection
from nmt.languages.german.particles import misplaced_particles
from nmt.languages.profile import (
    Commands,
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

# Few words begin with Ö, and this is how they go on.
_AFTER_O_UMLAUT = regex.compile(
    r"ster|stl|stro|l(?!ter|test|pler)|k[ou]|ff|fen|rt|d(?!il)|se\b|sen\b|sop|z|tz[it]\w*\b(?<!tzt)|nol"
    r"|hrchen|re(?!n)|v"
)

# Anything that may carry a negation in a translation.
_NEGATIVE = (
    r"nicht|\bnie|kein|\bohne\b|weder|kaum|\bnein\b|\bun(?!d\b|s\b|ser|ter)\w{3}|los(?:e[mnrs]?)?\b|frei|fehl|weiger|"
    r"ablehn|lehnt|best?r[ei]+t|leugn|verb[oi]|untersag|hinder|meid|mangel|wenig|außer|\berst\b|\bnur\b|statt|\bmiss|"
    r"scheiter|verzicht|egal|ignor|vers[aä]|\bnoch\b|schwer|zweifel|\bvor\b|bevor|falsch|dement|verschw"
    r"|ausgeschl|\bil?leg"
)
# The rest of a modal's clause negates it, and not just an adjective, as in `aus nicht brennbarem Stoff`.
_NEGATED = (
    r"(?=(?:(?! und | oder )[^,;:.]){0,80} "
    r"(?:kein|nicht\b(?!-| nur| zuletzt| (?!d[ei]|jede|ein|alle)(?-i:\p{Ll}+e[mnrs]? \p{Lu}))))"
)
_BEFORE_CHANGE = r"(?= \d[\d.,]* ?\S{0,12}(?: \S{1,12})? auf \d)"
# `Rechnungen über 500 €` and `jede Rechnung über 500 €` do mean a larger sum.
_ONE_BILL = (
    r"(?:^|\b(?:die|der|(?<!für )eine|(?:unsere|ihre|meine)r?) (?:\w+ )?)(?:\w*rechnung|gutschrift|anzahlung)"
    r"(?: (?:Nr\.|vom|\S*\d\S*|(?<=\d\. )\w+)){0,6} "
)
_STREET = r"(?:[Ss]tra(?:ß|ss)e|[Ss]tr\.|[Ww]eg|[Pp]latz|[Aa]llee|[Gg]asse|[Rr]ing|[Dd]amm|[Uu]fer|[Cc]haussee)"
_BEFORE_TOWN = r"\p{Lu}\p{Ll}+ \d{1,3} ?[a-z]?(?=, (?:[ACD]H?-)?\d{4,5} \p{Lu})"
# On its own, such a line is an address only if it names a landmark. `Im Kapitel 3` is none.
_STREET_AFTER_PREPOSITION = (
    r"(?:[AI]m|Zu[mr]|Beim|(?:An|Auf|Bei|Hinter|In|Unter|Vor) de[mnr]) (?:\p{Lu}\p{Ll}+en )?"
    rf"(?:{_BEFORE_TOWN}"
    r"|(?=\p{Lu})(?i:\p{L}*(?:markt|hof|berg|bach|wald|park|see|hafen|garten|graben|kirche|mühle|brücke|ufer|anger|wiesen?"
    r"|linden?|eichen?|dorf|tal|weiher|teich|brunnen|rathaus|schloss|burg|dom|kamp|heide|gewerbegebiet|damm|deich)"
    r"|\p{L}{3,}(?:platz|tor|weg)|hang|wall|ring|aue)(?<![Kk]apital|[Qq]uartal|[Pp]ortal) \d{1,3} ?[a-z]?$)"
)
_TOWN = r"(?!Euro|Stück|Dollar)(?:Bad )?\p{Lu}\p{Ll}+(?:-\p{Lu}\p{Ll}+| (?:am|an der|im) \p{Lu}\p{Ll}+)?"


def _guess_capital(rest: str) -> str:
    return "Ö" if _AFTER_O_UMLAUT.match(rest.lower()) else "Ä"


_GENDER_MARK = r"(?:[*:_·]|/-?)"
_PERSON = (  # how the noun for a person ends, without any final e
    r"(?<=er|[ae]nt|ist|or|eur|är|[aä]t|and|[oa]g|[ÄäAa]rzt|w[äa]lt|[Kk]und|olleg|xpert|[Cc]hef|reund|[Ww]irt|[Kk][öo]ch"
    r"|eamt|achbar|[Zz]eug|[Bb]ot|nom|ekt|gra(?:f|ph)|eut|let|ilot|enoss|ehilf)"
)
_DETERMINER = r"(?i:[dkms]?ein|ihr|unser|eue?r|jed|dies|welch)"
_PAIRED_WORD = rf"(?i:d(?:er|ie|e[mns])|er|sie|ih[mnr]|zu[mr]|{_DETERMINER}(?:e[mnrs]?)?)"
_INCLUSIVE_NOUN = (
    rf"\p{{Lu}}\p{{Ll}}++(?:(?<!e|en)(?:{_GENDER_MARK}innen|Innen|\(-?innen\)|\(inn\)en|{_GENDER_MARK}inn{_GENDER_MARK}en)\p{{Ll}}*+"
    rf"|{_PERSON}(?:{_GENDER_MARK}in|In|\(-?in\)))"
)
_BOTH_NOUNS = (  # Kunde/Kundin, Lehrerinnen/Lehrer
    r"(?P<stem>\p{Lu}\p{Ll}{2,30}?)(?:(?:en?|n)?/(?P=stem)in(?:nen)?|in(?:nen)?/(?P=stem)(?:en?|n)?)"
)
_SECOND_ENDING = rf"(?:{_GENDER_MARK}(?:e[mnrs]?|[mnrs])|\((?:e[mnrs]?|[mnrs])\))"
_INCLUSIVE_FORM = (
    rf"(?<!\w)(?:{_INCLUSIVE_NOUN}|{_BOTH_NOUNS}"
    rf"|{_PAIRED_WORD}{_GENDER_MARK}{_PAIRED_WORD}(?=(?: \S++){{0,2}}? {_INCLUSIVE_NOUN})"  # der/die
    rf"|(?i:der{_GENDER_MARK}die|die{_GENDER_MARK}der)|{_PAIRED_WORD}[*:_·]{_PAIRED_WORD}"
    rf"|{_DETERMINER}(?:e[mnrs]?)?{_SECOND_ENDING}"  # eine:n
    rf"|\p{{L}}{{3,}}+(?<=e[mnrs]?)(?:{_SECOND_ENDING}(?=(?: \S++)?? {_INCLUSIVE_NOUN})"  # neue_r Lehrer_in
    r"|(?<=[dgt]e)(?:[*:·]|/-?)[rn]|(?<=[dgt]e)\(r\)))(?!\w)"  # Angestellte:r
)
_MASCULINE_STEMS = {"ärzt": "arzt", "Ärzt": "Arzt", "wält": "walt", "öch": "och", "äuer": "auer", "rät": "rat"}


def _plain_form(written: str) -> str:
    """The generic masculine, which is how the models' training text speaks of people of any gender."""
    if noun := regex.fullmatch(r"(\p{Lu}\p{Ll}+?)(?:[\W_]+i|I)n(n\W?_?en)?\)?(\p{Ll}*)", written):
        stem, plural, rest = str(noun[1]), noun[2], str(noun[3])
        if not plural:
            stem = regex.sub(r"\L<stems>$", lambda end: _MASCULINE_STEMS[end[0]], stem, stems=_MASCULINE_STEMS)
            return stem + "e" * bool(regex.search(r"(?i)(?:kund|olleg|xpert|[oa]g|beamt|zeug|bot|enoss|ehilf)$", stem))
        if regex.search(r"(?i)(?:eur|är|ärzt|wält|freund|wirt|köch|rät)$", stem):
            return stem + "e" + rest
        if regex.search(r"(?i)(?:nachbar|b[aä]uer)$", stem):
            return stem.replace("äuer", "auer") + "n" + rest
        return stem + ("" if stem.endswith("er") else "s" if stem.lower().endswith("chef") else "en") + rest
    first, second = (word[0] for word in regex.finditer(r"\p{L}+", written))
    if second.istitle() and first[:3] == second[:3]:
        return min(first, second, key=len)
    if regex.fullmatch(r"[nr]", second) and first.endswith("e"):
        return first + second
    if {first.lower(), second.lower()} in ({"er", "sie"}, {"ihn", "sie"}, {"ihm", "ihr"}):
        return f"{first} oder {second}"
    return first


def _swiss(text: str) -> Iterator[tuple[int, int, str]]:
    for word in regex.finditer(r"\b(?=\w*[ßẞ])\w+", text):
        yield *word.span(), word[0].replace("ß", "ss").replace("ẞ", "SS")


PROFILE = Language(
    relative_length=1.12,
    splitting=Splitting(
        openers=words(
            """Aber Alle Allerdings Alles Als Also Am An Auch Auf Aus Außerdem Bei Beide Beim Bereits Bis Bitte Da
            Dabei Dafür Daher Damals Damit Danach Dann Darauf Das Dass Davon Dazu Dem Den Denn Dennoch Der Deshalb
            Die Dies Diese Diesen Dieser Dieses Doch Dort Du Durch Ein Eine Einen Einer Einige Er Erst Es Für
            Heute Hier Ich Ihr Ihre Im In Inzwischen Jetzt Kein Keine Laut Leider Man Mein Meine Mit Nach Nicht
            Noch Nun Nur Ob Ohne Schon Seine Seit Seitdem Sie So Trotz Trotzdem Über Um Und Unter Viele Vom Von
            Vor Während Wann Warum Was Weil Wenn Wer Wie Wir Wo Zu Zudem Zum Zur Zuvor"""
        ),
        polite_forms=words("Sie Ihr Ihre Du"),
        titles=words("Dr. Mr. Mrs. Ms. Prof."),
        leading_abbreviations=words(
            """abs bspw bzgl bzw ca d.h dipl dr ehem evtl exkl fr frl geb gem ggf ggü hl hr hrn inkl insb lt mind
            gez nr ppa prof rd sog st u.a v.a vgl z.b z.t zzgl"""
        ),
        # No whole word ends as "tägl.", "einschl." and "Hauptstr." do.
        trailing_abbreviations=r"(?i)abb|abschn|bd|co|etc|ff|jh|kap|mio|mrd|std|tel|tsd|usw|.*(?:[bdfgkmnpstz][lr]|chl)",
        whole_words=words("ab an art auf aus ein Euro hat ist Jahr May mehr mit OK sein sich sind um vor war wird zu"),
        dangling_words=words(
            "am beim das dass dem den der des die eine einem einen einer für im oder und vom von zum zur"
        ),
        before_signature=("gez.", "ppa.", "i.A.", "i.V."),
        # An article, a word that is declined like one, a list's comma or dash, or nothing.
        before_ordinal=r"(?i)d(?:er|ie|as|e[mns])|am|im|vom|beim|zu[mr]|[ai]ns|ab|bis|und|oder|seit"
        r"|(?:[dkms]?ein|ihr|unser|eue?r|jed|dies)(?:e[mnrs]?)?|.*,|[-–]|",
    ),
    numbers=NumberWords(
        phrases=(
            Phrase("{}(?:und)?einhalb", 0.5),
            Phrase("anderthalb", 1.5),
            Phrase(r"(?:ein(?:e[mnrs]?)? )?halbe[mnrs]? Dutzend", 6),
            Phrase(r"ein(?:e[mnrs]?)? halbe[mnrs]?", 0.5),
            Phrase("zwei Drittel[ns]?", 0.67),
            Phrase("drei Viertel[ns]?", 0.75),
            Phrase("ein(?:e[ms])? Drittels?", 0.33),
        ),
        loose_phrases=(
            Phrase(r"beide\w*|doppel\w*|verdoppel\w*|paar|duo", 2),
            Phrase(r"trio|dritt\w+", 3),
            Phrase(r"dutzend\w*", 12),
            Phrase(r"\w*h[aä]l[bf]\w*", 0.5),
            Phrase(r"viertel\w*", 0.25),
            Phrase(r"dreiviertel\w*", 0.75),
            Phrase(r"kein\w*", 0),
        ),
        scales=(
            Scale(r"Million(?:en)?|Mio\b", "Millionen"),
            Scale(r"Milliarden?|Mrd\b", "Milliarden"),
            Scale(r"Billion(?:en)?|Bio\b", "Billionen"),
        ),
        negative="minus|negativ|unter null",
        labels=r"art\.|artikel|abs\.|paragra(?:f|ph)|ziffer|nummer|version|kapitel|abschnitt|absatz|zimmer|raum|abbildung|tabelle|\bnr\.",
        suffixes="ER",
        units={
            "volume-cubic-centimeter": words("ccm"),
            "area-square-meter": words("qm"),
            "mass-kilogram": words("Kilo"),
            "speed-kilometer-per-hour": words("Stundenkilometer"),
        },
    ),
    times=TimeWords(
        clock="uhr",
        night=r"nacht\w*",
        until="bis|und",
        midnight="mitternacht",
        noon="mittag",
        phrases=(
            Phrase("halb {}", -30),
            Phrase("viertel nach {}", 15),
            Phrase("(?:viertel vor|drei ?viertel) {}", -15),
            Phrase(r"(?!\d){} uhr", 0),
        ),
        form="{} Uhr",
    ),
    concepts={
        "at_most": Concept(
            r"höchstens|maximal|max\.|nicht (?:mehr|länger) als|bis zu",
            r"\bbis\b|maxim|höchst|\bnur\b|grenz|überschr|übersteig|nicht\b.{0,60}\b(?:über|mehr|länger)\b|spätest",
            "höchstens",
        ),
        "at_least": Concept(
            r"mindestens|wenigstens|mind\.|nicht weniger als",
            r"mindest|minim|\bab\b|mehr|über|frühest|\bgut\b",
            "mindestens",
        ),
        "more_than": Concept("mehr als", r"über|mehr|\bgut\b|\w+er als\b|mindest|\bab\b|oberhalb", "mehr als"),
        "less_than": Concept("weniger als", r"unter|knapp|wenig|\w+er als\b|nicht|kein|kaum|innerhalb", "weniger als"),
        "from": Concept(r"ab(?= \d| [€$£])", r"\bvon\b|beginn|start|mindest", "ab"),
        "failure": Concept(
            "fehlgeschlagen|gescheitert|misslungen|schlug fehl",
            rf"fehl|scheiter|vers[aä]|missl|erfolglos|verpass|durchgefallen|{_NEGATIVE}",
            "fehlgeschlagen",
        ),
        "negation": Concept(
            r"nicht(?! nur| zuletzt| selten| mehr als| weniger| wahr| allein| erst)|nie(?:mals)?|kein(?:e[mnrs]?)?",
            _NEGATIVE,
        ),
        "neither": Concept("weder", _NEGATIVE, "weder"),
        "need_not": Concept(rf"m[uü](?:ss|ß)(?:en|t)?{_NEGATED}", "brauch|nötig|notwendig|erforderlich|verpflicht"),
        "must_not": Concept(rf"(?:darf(?:st)?|dürfen){_NEGATED}", r"d[aü]rf|verbot|untersag|soll|\bk[aö]nn"),
        "changed_by": Concept(rf"um{_BEFORE_CHANGE}", word="um"),
        "changed_from": Concept(rf"von{_BEFORE_CHANGE}", word="von"),
        "billed_for": Concept(rf"(?=über )(?<={_ONE_BILL})über(?= (?:€ ?|EUR )?\d)"),
        "over": Concept("(?!)", rf"über(?<!{_ONE_BILL}über)|mehr als"),
        "in_two_days": Concept("übermorgen", "zwei Tage", "übermorgen"),
        "two_days_ago": Concept("vorgestern", "zwei Tage", "vorgestern"),
        "unless": Concept(
            "es sei denn",
            r"\b(?:außer|ohne|nur|erst|bis|sonst|ausgenommen)\b|vorbehalt|andernfalls"
            r"|\b(?:wenn|falls|sofern|soweit|solange|sollten?)\b.{0,120}\b(?:nicht|kein|nie)",
        ),
        "departure": Concept("abfahrt|abflug|abreise", "abf[aäl]|abreis", "Abfahrt"),
        "arrival": Concept("ankunft|anreise", "an(?:ge)?komm|anreis", "Ankunft"),
        "buyer": Concept("käufer(?:s|n|in)?", r"\bk[aä]uf|erwerb|kund", "Käufer"),
        "seller": Concept("verkäufer(?:s|n|in)?", "verk[aä]uf|händler|anbieter", "Verkäufer"),
        "landlord": Concept("vermieter(?:s|n|in)?", "vermiet|eigentüm", "Vermieter"),
        "tenant": Concept("mieter(?:s|n|in)?", r"\bmieter|pächter", "Mieter"),
        "employer": Concept("arbeitgeber(?:s|n|in)?", "arbeitgeber", "Arbeitgeber"),
        "employee": Concept(
            "arbeitnehmer(?:s|n|in)?", "arbeitnehmer|mitarbeit|angestellt|beschäftigt|personal", "Arbeitnehmer"
        ),
        "sender": Concept("absender[sn]?", "sender", "Absender"),
        "recipient": Concept("empfänger[sn]?", "empfänger", "Empfänger"),
        "creditor": Concept("gläubiger[sn]?", "gläubiger", "Gläubiger"),
        "debtor": Concept("schuldner[sn]?", "schuldner", "Schuldner"),
        "importing": Concept(r"import\w*|einfuhr(?:en)?", "import|einfuhr"),
        "exporting": Concept(r"export\w*|ausfuhr(?:en)?", "export|ausfuhr"),
        "uploading": Concept("hoch(?:zu)?laden|hochgeladen", r"hoch\b|upload"),
        "downloading": Concept("herunter(?:zu)?laden|heruntergeladen", "runter|download"),
        "switching_on": Concept(r"(?:ein|an)(?:ge|zu)?schalte[nt]", r"schalte\w*\b.{0,60}\b(?:ein|an)\b(?![ ]\w)"),
        "switching_off": Concept(r"(?:aus|ab)(?:ge|zu)?schalte[nt]", r"schalte\w*\b.{0,60}\b(?:aus|ab)\b"),
        "enabling": Concept("aktivier(?:en|t)", "ermöglich"),
        "disabling": Concept("deaktivier(?:en|t)", "deaktivier|behinder"),
        "opening": Concept("öffne[nt]|geöffnet", "öffn|offen"),
        "closing": Concept("geschlossen", "schlie(?:ß|ss)|schloss"),
        "increase": Concept("erhöh(?:en|t|ung)|gestiegen|anstieg", r"erhöh|st[ei]+g|zun[ae]hm|mehr|wachs|höher"),
        "decrease": Concept(
            "senk(?:en|t|ung)|gesunken|gesenkt|rückgang|verringer[nt]", "s[aeiu]nk|ringer|reduz|weniger"
        ),
        "allowed": Concept("erlaubt|gestattet|zulässig", r"erlaub|darf|dürf|zul[aä]ss|\bk[aö]nn"),
        "forbidden": Concept("verboten|untersagt|unzulässig", "verb[oi]|nicht|kein", "verboten"),
        "gross": Concept(r"brutto\w*", word="brutto"),
        "net": Concept(r"netto\w*", "netz", "netto"),
        "including": Concept(r"inkl\.|inklusive|einschließlich", "darunter|auch|enth[aä]lt|mit|wie", "einschließlich"),
        "plus": Concept(r"zzgl\.?|zuzüglich", r"plus|\+|\bund\b|sowie|zusätzlich|hinzu|exkl|ohne", "zuzüglich"),
        "excluding": Concept(r"exkl\.|exklusive", "ohne|außer|ausgenommen|plus|zzgl|zuzüglich", "zuzüglich"),
        "profit": Concept("gewinn(?:s|e)?", "gewinn|profit|ertrag", "Gewinn"),
        "loss": Concept("verlust(?:s|e)?", "verl[uoi]|niederlage|schaden", "Verlust"),
        "left": Concept("links|linke[mnrs]?", r"\blink"),
        "right": Concept("rechts|rechte[mnrs]?", "recht|richtig"),
        "yesterday": Concept("gestern", "gestrig", "gestern"),
        "tomorrow": Concept("(?-i:morgen)", "morg", "morgen"),
    },
    inflection=GermanInflection(),
    spelling=Spelling(
        capitalises_nouns=True,
        accented_capitals="ÄÖÜ",
        guess_capital=_guess_capital,
        lost_in_capitals=(("ss", "ß"),),
        short_negations=words("NIE KEIN"),
    ),
    commands=Commands(
        r"(?P<object>(?:(?!Bitte|[SD]ie |De[ns] |[KMDS]ein|Ihr)\p{L}+e[ns]? )?\p{Lu}[\w-]+)"
        r" (?P<verb>(?:neu )?\p{Ll}+)\.?",
        verb_first=False,
        articles=words("der die das ein eine"),
        infinitive=r"(?:en|[lr]n)$|^Rückgängig$|^Zu",
        as_object=lambda text: regex.sub(r"^(\p{Lu}\p{Ll}+e)r(?= \p{Lu}[\w-]+$)", r"\1n", text),
        mended=misplaced_particles,
    ),
    context=ContextWords(
        optional_words=words("der die das dem den des ein eine einem einen einer eines"),
        pronoun_genders=(
            *map(words, ("er sie es", "ihn sie es", "ihm ihr")),
            *(words(f"sein{ending} ihr{ending}") for ending in ("", "e", "em", "en", "er", "es")),
        ),
    ),
    writing=Writing(
        quotation_marks=(("„", "“"), ("‚", "‘")),
        after_closing="",
        capital_after_salutation=False,
        letter_openers=words("Anbei Besten Danke Gern Gerne Herzlichen Hiermit Kannst Können Könnten Könntest Vielen"),
        closed_compounds=True,
        after_suspended_hyphen=words(
            """als anstatt auch beziehungsweise bis bzw ebenso gegenüber noch oder respektive sondern sowie statt u und
            versus wie zum zur"""
        ),
        inclusive_form=_INCLUSIVE_FORM,
        plain_form=_plain_form,
        spelled_out=(
            ("zzgl.", "zuzüglich"),
            ("abzgl.", "abzüglich"),
            ("inkl.", "inklusive"),
            ("exkl.", "exklusive"),
            ("ggf.", "gegebenenfalls"),
        ),
    ),
    addressing=ADDRESSING,
    variants={"de-CH": _swiss},
    conjunctions=words("aber als bevor damit dass denn nachdem obwohl oder sondern sowie und während weil wenn"),
    name_titles=r"(?<!\b(?:[Dd]ie|[Dd]e[mnr]|\w*[Ee]ine?[mnr]?|[Ii]hrer?) )(?:Frau|Familie)|Herrn?|Dr\.|Prof\.",
    not_a_surname=r"Anfang|Mitte|Ende|\w{4,}(?:ung(?:en)?|heit|keit|schaft|erei|tion|ität)|Doktor|Professor(?:in)?|"
    r"\w*(?:[Pp]räsident|[Mm]inister|[Kk]anzler|meister|[Dd]irektor|[Kk]olleg|[Vv]orsitz)\w*",
    name_locales=("de_DE",),
    ambiguous_names=words("Ernst Mark Kraft Rose Reich Wolf August Fee Hagen Carolina Sofia Victoria Virginia"),
    acronyms={
        **{"DSGVO": "GDPR", "EZB": "ECB", "IWF": "IMF", "UNO": "UN", "WHO": "WHO", "OSZE": "OSCE"},
        **{"BIP": "GDP", "DNS": "DNA", "IOK": "IOC", "EWR": "EEA", "MwSt": "VAT", "USt": "VAT", "DIN": "DIN"},
        **dict.fromkeys(words("AGB BRD DDR EDV GAU HBF KFZ LKW MEZ ÖPNV PKW PLZ SMS UHR USA WLAN"), ""),
    },
    address=rf"(?:\p{{Lu}}[\w-]+er |(?:\p{{Lu}}\w+-)+|\p{{Lu}}\p{{Ll}}+){_STREET} \d{{1,3}} ?[a-z]?(?![.,]?\d| \p{{L}})"
    rf"|(?<=^|, )(?:{_STREET_AFTER_PREPOSITION}|(?:Alte|Neue|Große|Kleine|Lange|Hohe|Obere|Untere)[rs]? {_BEFORE_TOWN})"
    rf"|(?<=^|, )(?:[ACD]H?-\d{{4,5}}|(?!\d+00 )\d{{5}}) {_TOWN}(?=$|[,.])",
    # Every noun has a capital, but one without an article after a preposition of place is mostly a name. A long word
    # is more likely a compound, and one that ends in s a genitive or a plural.
    place_name=r"(?<=\b(?:[Ii]n|[Aa]us|[Nn]ach|[Bb]ei) )(?!Ihr)\p{Lu}\p{Ll}{2,10}"
    r"(?<!s|ung|eit|eiten|ien|[Ff]orm)(?![-\w])",
    after_sentence_end=words("Ich Wir Er Sie Es Der Die Das Aber Und"),
    after_full_stop=words("der die das und ich wir"),
    after_double_dash=words("und aber oder"),
)
