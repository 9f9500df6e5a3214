"""English."""

from nmt.languages.concepts import Concept
from nmt.languages.english.addressing import ADDRESSING
from nmt.languages.english.inflection import EnglishInflection
from nmt.languages.english.spelling import american, british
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

# "It was a surprise", "it is not easy to say", "it takes time".
_AFTER_DUMMY_IT = (
    r"(?:['’]s| is| was| has been| (?:will|would|can|could|may|might|must) be| seems| takes| took)"
    r"(?:n['’]t| not| also| just| very| so| too| still| \w+ly)*"
    r" (?:an?|the|no|one|time|that|\w+ (?:that|to|whether|if|how|for \w+ to))\b"
)

# Anything that may carry a negation in a translation.
_NEGATIVE = (
    r"\bno[tr]?\b|n['’]t\b|\bno(?:n|thing|body|where)|never|neither|cannot|without|hardly|barely"
    r"|\bun(?!der|i[tovq])\w{3}|"
    r"\b(?:in|im|il|ir|dis|mis)\w+(?:ble|bly|nt|al|te|ed|ct|ee[ds]?|ve)\b|less|fail|refus|lack|den[yi]"
    r"|reject|\bban|prohibit|"
    r"forb[ia]d|prevent|avoid|stop|declin|ignor|\byet\b|\bonly\b|little|\bfew|rather|instead|free|absen"
    r"|\bfar from|out of|wrong"
)
_BEFORE_CHANGE = r"(?= \p{Sc}?\d[\d.,]* ?\S{0,12}(?: \S{1,12})? to \p{Sc}?\d)"
_PLACE = r"\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+){0,2}"


PROFILE = Language(
    relative_length=1.0,
    splitting=Splitting(
        openers=words(
            """After Also Although An And As At Because Before But By Despite During For From He Her Here His How
            However If In It Its Later Many Meanwhile Most My Now On Our Please She Since So Some That The Their
            Then There These They This Those Today We What When Where Which While Who Why With Yet You Your"""
        ),
        titles=words("Dr. Mr. Mrs. Ms. Prof."),
        leading_abbreviations=words(
            "approx capt cf col dr e.g gen gov i.e incl lt messrs mr mrs Ms mt prof rev sen sgt viz vs"
        ),
        trailing_abbreviations="Ave|Bros|Co|Corp|Dept|etc|Inc|Jr|Ltd|Rep|Sept|Sr|St",
        whole_words=words("an art Euro hat me no OK um war"),
        dangling_words=words("a an and at but by from into its my of or our the their to with your"),
    ),
    numbers=NumberWords(
        phrases=(
            Phrase("{}[- ]and[- ]a[- ]half", 0.5),
            Phrase("half[- ]a[- ]dozen|half-dozen", 6),
            Phrase("half an?", 0.5),
            Phrase("two[- ]thirds", 0.67),
            Phrase("three[- ]quarters", 0.75),
            Phrase("one[- ]third|a third(?= of)", 0.33),
        ),
        loose_phrases=(
            Phrase("half[- ](?:a[- ])?dozen", 6),
            Phrase(r"an? \w+ and a half", 1.5),
            Phrase("an?|once|single", 1),
            Phrase(r"both|twice|doubl\w+|couple|pair|duo|twins?", 2),
            Phrase(r"trio|tripl\w+|thrice", 3),
            Phrase("decades?", 10),
            Phrase("dozens?", 12),
            Phrase("fortnight", 14),
            Phrase("century|hundred", 100),
            Phrase("thousand", 1000),
            Phrase(r"hal[fv]\w*", 0.5),
            Phrase("quarter", 0.25),
            Phrase("third", 0.33),
            Phrase("nil|no|none", 0),
        ),
        scales=(
            Scale("million", "million"),
            Scale("billion|bn", "billion"),
            Scale("trillion", "trillion"),
        ),
        negative="minus|negativ|below",
        labels=r"version|section|chapters?|room|article|clause|paragraph|figure|table|\bno\.",
        suffixes="AM|PM|ST|ND|RD|TH",
        units={
            "length-millimeter": words("millimetre"),
            "length-centimeter": words("centimetre"),
            "length-meter": words("metre"),
            "length-kilometer": words("kilometre"),
            "area-square-meter": frozenset(["square metre", "sqm"]),
            "volume-milliliter": words("millilitre ml"),
            "volume-liter": words("litre"),
            "volume-cubic-centimeter": words("cc"),
            "volume-cubic-meter": frozenset(["cubic metre"]),
            "volume-tablespoon": words("tbsp"),
            "mass-kilogram": words("kilo"),
            "mass-tonne": words("tonne ton tons"),
            "speed-kilometer-per-hour": frozenset(["kph", "kilometres per hour", "kilometres an hour"]),
            "concentr-percent": frozenset(["per cent", "per-cent"]),
        },
    ),
    times=TimeWords(
        clock="o['’]clock",
        am=r"a(?:m|\.m(?:\.(?= *[a-z,])|(?=\.)|))",  # without a full stop that also ends the sentence
        pm=r"p(?:m|\.m(?:\.(?= *[a-z,])|(?=\.)|))",
        until="to|and|until|till",
        night="night",
        midnight="midnight",
        noon="noon|midday",
        phrases=(
            Phrase("half past {}", 30),
            Phrase("(?:a )?quarter (?:past|after) {}", 15),
            Phrase("(?:a )?quarter to {}", -15),
            Phrase("{}[- ]thirty", 30),
            Phrase(r"(?!\d){} o['’]clock", 0),
        ),
    ),
    concepts={
        "at_most": Concept(
            r"at most|(?:a )?maximum of|max\.|not? (?:more|longer) than|up to",
            r"\bmax|\bmost\b|exceed|limit|only|within|as \w+ as|or (?:less|fewer)|latest|until|\bto\b"
            r"|n[o'’]t\b.{0,60}\b(?:than|over)\b",
            "at most",
        ),
        "at_least": Concept(
            r"at least|(?:a )?minimum of|not? (?:less|fewer) than",
            r"\bmin|least|more|over|from|earliest|as \w+ as",
            "at least",
        ),
        "more_than": Concept("more than", r"over|more|above|exce|\w+er than|least|plus|upwards|beyond", "more than"),
        "less_than": Concept("(?:less|fewer) than", r"under|below|less|fewer|\w+er than|within|\bnot\b", "less than"),
        "from": Concept(
            "starting (?:at|from)",
            r"from|start|begin|least|more|over|above|after|since|\bas of\b|onward|effect|\bup(?! to)|\+|older|\bmin",
            "from",
        ),
        "failure": Concept("failed(?! to)", rf"fail|unsuccess|error|miss|collaps|{_NEGATIVE}", "failed"),
        "negation": Concept(
            r"not(?! only| just| least| until| yet| more than| less)|never|cannot|\w++(?<=\wn)['’]t"
            r"|no(?= \p{L})(?! more| less| matter| doubt)",
            _NEGATIVE,
        ),
        "neither": Concept(r"neither(?=.{0,120}\bnor\b)", _NEGATIVE, "neither"),
        "need_not": Concept(r"need(?= not\b)", r"need|ha(?:ve|s|d|ving) to|requir|necess|oblig", "need"),
        "must_not": Concept(r"must(?= not\b| never\b)", r"mustn|must\b.{0,30}\bnot?\b|may not|allowed|permitted"),
        "changed_by": Concept(rf"by{_BEFORE_CHANGE}", word="by"),
        "changed_from": Concept(rf"from{_BEFORE_CHANGE}", word="from"),
        "billed_for": Concept("(?!)", word="for"),
        "over": Concept(r"(?:of |for )?over(?= (?:\p{Sc} ?|EUR )?\d)", "more than"),
        "in_two_days": Concept("the day after tomorrow", "after tomorrow|two days", "the day after tomorrow"),
        "two_days_ago": Concept("the day before yesterday", "before yesterday|two days", "the day before yesterday"),
        "unless": Concept(  # a word for word translation puts `because` before it
            "(?<!because,? )unless",
            r"(?<!because,? )except|\b(?:save|until|only|without|barring)\b"
            r"|\b(?:if|provided|long as)\b.{0,120}(?:\bnot?\b|n['’]t\b)",
            "unless",
        ),
        "departure": Concept("departures?", "depart|leav|take-?off", "departure"),
        "arrival": Concept("arrivals?", "arriv", "arrival"),
        "buyer": Concept("buyers?|purchasers?", "buy|purchas|customer", "buyer"),
        "seller": Concept("sellers?|vendors?", "sell|sales", "seller"),
        "landlord": Concept("landlords?|lessors?", "landlady|owner", "landlord"),
        "tenant": Concept("tenants?|lessees?", "renter", "tenant"),
        "employer": Concept("employers?", word="employer"),
        "employee": Concept("employees?", "worker|staff", "employee"),
        "sender": Concept("senders?", word="sender"),
        "recipient": Concept("recipients?", "receiver|addressee", "recipient"),
        "creditor": Concept("creditors?", "lender", "creditor"),
        "debtor": Concept("debtors?", "borrower", "debtor"),
        "importing": Concept("import(?:s|ed|ing)?"),
        "exporting": Concept("export(?:s|ed|ing)?"),
        "uploading": Concept(r"upload\w*"),
        "downloading": Concept(r"download\w*"),
        "switching_on": Concept(
            r"(?:switch|turn|power)(?:e?s|ed|ing)?(?: it| them)? on", r"(?:switch|turn|power)\w*\b.{0,60}\bon\b"
        ),
        "switching_off": Concept(r"(?:switch|turn|power)(?:e?s|ed|ing)?(?: it| them)? off", r"\boff\b|shut"),
        "enabling": Concept("enabled?|activated?", r"enabl|\bactiv"),
        "disabling": Concept("disabled?|deactivated?", "disabl|deactiv"),
        "opening": Concept("open(?:s|ed)?", "open"),
        "closing": Concept("close[sd]", "clos|shut"),
        "increase": Concept("increase[sd]?", r"increas|\br[ia]+s|\brose|\bup\b|grow|more|high|boost"),
        "decrease": Concept("decrease[sd]?|reduce[sd]?", "decreas|reduc|fall|fell|drop|down|low|cut|declin|less"),
        "allowed": Concept("allowed|permitted", r"allow|permi|\bmay\b|\bcan\b"),
        "forbidden": Concept("forbidden|prohibited", r"forb[ia]d|prohibit|\bban|\bnot?\b|n['’]t", "prohibited"),
        "gross": Concept("gross", word="gross"),
        "net": Concept("net", word="net"),
        "including": Concept(r"including|incl\.", "includ|inclus|with", "including"),
        "plus": Concept(
            r"plus(?= VAT| tax| shipping| postage)",
            r"plus|\+|excl|addition|extra|on top|\bnet\b|before|without",
            "plus",
        ),
        "excluding": Concept(r"excluding|excl\.", "exclu|plus|without|except|addition", "excluding"),
        "profit": Concept("profits?", "gain|earning|win|prize", "profit"),
        "loss": Concept("loss(?:es)?", r"\blos[eit]", "loss"),
        "left": Concept("(?<=the )left", r"\bleft"),
        "right": Concept("(?<=the )right", r"\bright"),
        "yesterday": Concept("yesterday", "last night", "yesterday"),
        "tomorrow": Concept("tomorrow", "morning", "tomorrow"),
    },
    inflection=EnglishInflection(),
    spelling=Spelling(accented_capitals="", one_letter_words=words("A"), short_negations=words("NOT")),
    commands=Commands(
        r"(?P<verb>\p{Lu}\p{Ll}+(?: on| off)?) (?P<object>(?!.*\b(?i:an?|the|and|or|to|from|with|in|into|on|of|for"
        r"|as|by|at|up|out|off|my|your|our|this|these|that|it|them|me|us|all|more|less|new$|now|here|again|one)\b)"
        r"\p{L}[\w-]+(?: \p{L}[\w-]+){0,2}(?<!ly|ed))",
        articles=words("the a an"),
    ),
    context=ContextWords(
        gender_cues=words(
            """she her hers herself woman women girl girls lady ladies mother sister daughter wife aunt grandmother
            niece girlfriend bride widow queen princess actress dame madam mrs ms miss"""
        ),
        open_pronouns=words("it its itself they them their themselves"),
        thing_pronoun=rf"(?i)\b(?:it(?!{_AFTER_DUMMY_IT})|its|itself)\b",
        optional_words=words("a an the"),
        guessed_pronouns=words("he him his himself she her hers herself it its itself they them their"),
    ),
    writing=Writing(
        quotation_marks=(("“", "”"), ("‘", "’")),
        after_closing=",",
        letter_openers=words("Can Could Thank Thanks Unfortunately Would"),
        final_apostrophe=r"(?<=\b\p{Ll}+s|in)['’](?= \p{L})",
        after_suspended_hyphen=words("and but nor or than through to versus vs"),
    ),
    addressing=ADDRESSING,
    variants={"en-GB": british, "en-US": american},
    conjunctions=words("although and because but if or that unless when whereas which while who"),
    name_titles=r"(?:Mrs?|Ms|Dr|Prof)\.?|Miss|Sir",
    not_a_surname="President|Chair(?:man|woman)?|Speaker|Secretary|Justice|Mayor|Prime|World|America|Universe|Sea|River|"
    "Lake|Islands?|Bay|Valley|Mountains?|National|Museum|University|College|School|Hospital|Airport|Station|Square|"
    "Bridge|Cent(?:er|re)|Foundation|Institute|Group|Award|Prize|Act",
    name_locales=("en_US", "en_GB"),
    ambiguous_names=words(
        """Amber April August Autumn Bill Chad Chase Christian Crystal Dawn Dean Drew Earl Faith Frank Gene Georgia
        German Angel Grace Iris Ivy Milan Roman Ruby
        Grant Guy Hope Hunter Jack Jersey Jordan Joy June March Mark Max May Miles Pat Penny Ray Rich Rose Sue Summer
        Turkey Victoria Virginia Wade Will"""
    ),
    acronyms={
        "GDPR": "GDPR",
        **dict.fromkeys(words("AIDS ASAP CEO CET CFO COO DIY ETA FAQ FYI GMT GOP NGO SUV TBD UAE USA VAT"), ""),
    },
    address=rf"\d{{1,4}}[A-Za-z]? {_PLACE} (?:Road|Street|Avenue|Lane|Drive|Boulevard|Square|Rd|St|Ave)"
    rf"|(?<=^|, ){_PLACE}(?: [A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}|, [A-Z]{{2}} \d{{5}}(?:-\d{{4}})?)",
    after_sentence_end=words("I We He She It They You The This But And"),
    after_full_stop=words("the and"),
    after_double_dash=words("and but or the a"),
)
