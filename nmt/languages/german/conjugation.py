"""The forms of a German verb, and putting one verb in another's place."""

import re
from typing import NamedTuple

from nmt.languages.german import verbs
from nmt.languages.inflection import Form, Tag, cased_like, table

PROXY = "installieren"
# The infinitive, the third person of the present and of the past tense, and the participle.
_STRONG = table(
    """befehlen befiehlt befahl befohlen, beginnen beginnt begann begonnen, bergen birgt barg geborgen,
    biegen biegt bog gebogen, bieten bietet bot geboten, binden bindet band gebunden, bitten bittet bat gebeten,
    blasen bläst blies geblasen, bleiben bleibt blieb geblieben, brechen bricht brach gebrochen,
    brennen brennt brannte gebrannt, bringen bringt brachte gebracht, denken denkt dachte gedacht,
    dringen dringt drang gedrungen, empfangen empfängt empfing empfangen, empfehlen empfiehlt empfahl empfohlen,
    fahren fährt fuhr gefahren, fallen fällt fiel gefallen, fangen fängt fing gefangen, fechten ficht focht gefochten,
    finden findet fand gefunden, fliegen fliegt flog geflogen, fließen fließt floss geflossen,
    frieren friert fror gefroren, geben gibt gab gegeben, gehen geht ging gegangen, gelten gilt galt gegolten,
    gewinnen gewinnt gewann gewonnen, gießen gießt goss gegossen, gleichen gleicht glich geglichen,
    gleiten gleitet glitt geglitten, graben gräbt grub gegraben, greifen greift griff gegriffen,
    haben hat hatte gehabt, halten hält hielt gehalten, heben hebt hob gehoben, helfen hilft half geholfen,
    kennen kennt kannte gekannt, kommen kommt kam gekommen, laden lädt lud geladen, lassen lässt ließ gelassen,
    laufen läuft lief gelaufen, leiden leidet litt gelitten, leihen leiht lieh geliehen, lesen liest las gelesen,
    liegen liegt lag gelegen, meiden meidet mied gemieden, messen misst maß gemessen, nehmen nimmt nahm genommen,
    nennen nennt nannte genannt, raten rät riet geraten, reiben reibt rieb gerieben, reißen reißt riss gerissen,
    rufen ruft rief gerufen, scheiden scheidet schied geschieden, scheinen scheint schien geschienen,
    schieben schiebt schob geschoben, schlagen schlägt schlug geschlagen, schleifen schleift schliff geschliffen,
    schleißen schleißt schliss geschlissen, schließen schließt schloss geschlossen,
    schmelzen schmilzt schmolz geschmolzen, schneiden schneidet schnitt geschnitten,
    schreiben schreibt schrieb geschrieben, schreiten schreitet schritt geschritten, sehen sieht sah gesehen,
    sinken sinkt sank gesunken, sitzen sitzt saß gesessen, sprechen spricht sprach gesprochen,
    springen springt sprang gesprungen, stechen sticht stach gestochen, stehen steht stand gestanden,
    steigen steigt stieg gestiegen, stoßen stößt stieß gestoßen, streichen streicht strich gestrichen,
    streiten streitet stritt gestritten, tragen trägt trug getragen, treffen trifft traf getroffen,
    treiben treibt trieb getrieben, treten tritt trat getreten, vergessen vergisst vergaß vergessen,
    verlieren verliert verlor verloren, wachsen wächst wuchs gewachsen, waschen wäscht wusch gewaschen,
    weichen weicht wich gewichen, weisen weist wies gewiesen, werben wirbt warb geworben, werfen wirft warf geworfen,
    wiegen wiegt wog gewogen, ziehen zieht zog gezogen, zwingen zwingt zwang gezwungen"""
)
_PLURALS = {third: infinitive for infinitive, (third, _, _) in _STRONG.items()} | {
    singular: plural
    for singular, [plural] in table(
        """ist sind, war waren, wird werden, wurde wurden, hatte hatten, kann können, muss müssen, darf dürfen,
        soll sollen, sollte sollten, will wollen"""
    ).items()
}
_WEAK = re.compile(r"(?:antragen|auftragen|anlassen|handhaben|gleiten|vollmachten)$")  # as in "beantragen"
_ONSET = r"(?:[bdfgkp][lr]?|[cjlmnrsvwh]|ch|sch[lmnrw]?|s[pt][lr]?|pf[lr]?|tr?|zw?|kn|qu)?[aeiouäöü]\w{2,}"
_PARTICLE = re.compile(
    r"(?!antwort|angel|einig|zuck|zurr|beich|bein|beiß|mitt[el]|hin[dt]er|herrsch|ank|umfass|umgeb|umgeh"
    r"|durchsuch|durchlauf|abonn|an[aino]\w*ieren|antizip|absolv|absorb|abstrah|dar[bf]|festig|weger)"
    r"(zusammen|zurück|zurecht|entgegen|gegenüber|(?:her|hin)(?:unter|über|aus|auf|ein|an|zu|vor)?|voraus|voran|weiter"
    r"|wiederher|bereit(?!e[nt]$)|bekannt|sicher(?!n)|fertig(?!en$)|statt|nieder|durch|fest|frei|fort|hoch|nach|teil|fern"
    rf"|still|kurz|gut|dar|los|weg|auf|aus|bei|ein|mit|vor|ab|an|um|zu)(?={_ONSET})"
)
_INSEPARABLE = re.compile(
    r"(?!be(?:ug|ss|tt|ten$|ich|iz)|er(?:nt|b|d)e|ge(?:hen|ben|lten)$)"
    r"(?:be|ge|er|ent|emp|ver|zer|miss|über|unter|hinter|wider|wieder|voll|um|durch)(?=\w{4})"
)
_PROXY_FORM = re.compile(rf"\b(zu )?([{PROXY[0]}{PROXY[0].upper()}]{PROXY[1:-2]})(en?|s?t|te(?:st|[mnrs])?)\b")
_AUXILIARY = re.compile(
    r"\b(?:wird|w[eouü]rden?|wirst|ist|sind|war|waren|sein|ha(?:t|be|ben|st|tte|tten)|hätten?|bleib(?:t|en))\b", re.I
)
_NO_VERB = r"(?:d(?:er|ie|as|e[mns])|[dkms]?ein\w*|unser\w*|alle\w*|diese\w*)\b"
# A comma or a conjunction in a list of nouns does not end a clause.
_CLAUSE_END = re.compile(
    rf"\s*(?:[;–—]|:(?!\d)|,(?!\d| [A-ZÄÖÜ]| {_NO_VERB} (?:\w+ )?[A-ZÄÖÜ]\w+(?:,| und| oder))|(?:[.!?…]\W*)?$"
    rf"| (?:und|oder) (?!{_NO_VERB})(?:[a-zäöü]+ )(?![A-ZÄÖÜ](?!ie\b)))"
)


class Verb(NamedTuple):
    particle: str  # it is separable, and ends in a space if it is a word of its own
    infinitive: str  # without the particle, like the next three
    first: str
    third: str
    past: str
    participle: str

    @property
    def second(self) -> str:
        keeps_t = self.infinitive.endswith("ten") and not self.third.endswith("et")  # as in `hält`
        stem = self.third if keeps_t else self.third[:-1]
        return self.third if stem.endswith(("s", "ß", "z", "x")) else stem + "st"

    @property
    def past_plural(self) -> str:
        return self.past.removesuffix("e") + "en"


def parse(term: str) -> Verb:
    words, space, verb = term.removeprefix("sich ").rpartition(" ")
    particle = found[1] if (found := _PARTICLE.match(verb)) else ""
    verb = verb.removeprefix(particle)
    prefix = found[0] if (found := _INSEPARABLE.match(verb)) and verb not in _STRONG else ""
    stem = verb.removesuffix("n").removesuffix("e") if verb.endswith("en") else verb.removesuffix("n")
    if (root := verb.removeprefix(prefix)) in _STRONG and not (prefix == "be" and _WEAK.search(verb)):
        third, past, participle = (prefix + form for form in _STRONG[root])
        participle = prefix + _STRONG[root][2].removeprefix("ge") if prefix else participle
    else:
        third = stem + ("et" if re.search(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$", stem) else "t")
        past, participle = (
            third + "e",
            "ge" * (not prefix and not re.search(r"\w{3}ieren$(?<!schmieren)", verb)) + third,
        )
    return Verb(words + space + particle, verb, re.sub("el$", "l", stem) + "e", third, past, participle)


def forms(term: str) -> list[Form]:
    verb = parse(term)
    finite: list[tuple[str, Tag]] = [(verb.infinitive, "base"), (verb.first, "base"), (verb.second, "base")]
    finite += [(verb.third, "third"), (verb.past, "past"), (verb.past_plural, "past")]
    found = [Form(verb.particle + text, tag) for text, tag in finite]
    found += [Form(verb.particle + verb.participle + end, "participle") for end in ("", "e", "em", "en", "er", "es")]
    if verb.particle:
        found += [Form(_with_zu(verb), "base"), *(Form(text, tag, verb.particle.strip()) for text, tag in finite)]
    return found


def has_auxiliary(before: str, after: str) -> bool:
    """Whether the clause around a word makes it a participle."""
    return bool(
        _AUXILIARY.search(re.split(r"[;:]|, (?:d\w+|we\w+|ob\w*|sobald|bevor|falls) ", before)[-1])
        or _AUXILIARY.match(after.lstrip())
    )


def clause_length(after: str) -> int:
    """How far a verb's clause goes on in the text after the verb."""
    return next(_CLAUSE_END.finditer(after)).start()


def particle_end(after: str, particle: str) -> int | None:
    clause = after[: clause_length(after)]
    if particle:
        return len(clause) if clause.endswith(f" {particle}") else None
    last = clause.rpartition(" ")[2]
    return None if (found := _PARTICLE.match(last + "legen")) and found[1] == last else 0


def with_plural_verb(after: str) -> str:
    """The text with its first word in the plural. Empty if that is no verb in the third person singular."""
    word = re.match(r" ([a-zäöüß]+)\b", after)
    if not word:
        return ""
    verb, prefix = word[1], found[0] if (found := _INSEPARABLE.match(word[1])) else ""
    if verb in _PLURALS or verb.removeprefix(prefix) in _PLURALS:
        plural = _PLURALS.get(verb) or prefix + _PLURALS[verb.removeprefix(prefix)]
    else:
        plural = verbs.known(verb, "ihr") or ""  # a regular verb has this form in the third person too
    return plural and f" {plural}{after[word.end() :]}"


def with_verb(sentence: str, term: str) -> str:
    """A reflexive verb is left out, since its sentence is built another way."""
    proxy = _PROXY_FORM.search(sentence)
    if not proxy or term.startswith("sich "):
        return sentence
    verb, (zu, stem, ending) = parse(term), proxy.groups()
    before, after = sentence[: proxy.start()], sentence[proxy.end() :]
    is_attribute = ending.startswith("te") and re.match(r" (?!Sie\b)[A-ZÄÖÜ]", after) and not follows_subject(before)
    if is_attribute or (ending == "t" and has_auxiliary(before, after) and _ends_clause(after)):
        return before + (zu or "") + cased_like(stem, verb.particle + verb.participle + ending[1:]) + after
    if zu:
        return before + _with_zu(verb) + after
    finite = {"en": verb.infinitive, "e": verb.first, "st": verb.second, "t": verb.third, "ten": verb.past_plural}
    written = finite.get(ending, verb.past)
    is_noun = stem.istitle() and (re.search(r"\w $", before) or re.match(r" (?:de[rs]|von|eine[rs]) ", after))
    if not verb.particle or is_noun or (_ends_clause(after) and len(before.split()) != 1):
        return before + cased_like(stem, verb.particle + written) + after
    end = clause_length(after)
    return f"{before}{cased_like(stem, written)}{after[:end]} {verb.particle.strip()}{after[end:]}"


def _with_zu(verb: Verb) -> str:
    return verb.particle + ("zu" if verb.particle[-1:].isalpha() else "zu ") + verb.infinitive


def follows_subject(before: str) -> bool:
    return re.search(r"\b(?:[A-ZÄÖÜ]\w+|ich|er|sie|es|wir|man) $(?<!\bD[aei][mnrse] )", before) is not None


def _ends_clause(after: str) -> bool:
    """Whether no more than other verbs follow in the clause."""
    others = r"(?: (?:w[eiouü]rd|ha[bst]|sein|ist|sind|war|k[aö]nn|m[uü]ss|soll|d[aü]rf|w[io]ll|möcht|lass|zu)\w*)*"
    return re.match(rf"{others}(?:\s*[,;:.!?()–—]|\s*$| (?:und|oder|bzw)\b)", after) is not None
