"""Facts against translations that are given, with no model."""

import pytest

from nmt.checkpoints.lexicon import Lexicon
from nmt.languages.pair import LanguagePair
from nmt.safeguards.facts.check import SourceFacts, fact_doubts
from nmt.safeguards.facts.fact import Reading

# A source, translations that keep its facts, and translations that do not.
CASES = [
    ("de-en", "17 000 Hektar", ["17,000 hectares", "17000 hectares"], ["17.000 hectares", "17,000 acres"]),
    (
        "de-en",
        "Es dauert 3 Tage.",
        ["It takes three days.", "A three-day job."],
        ["It takes four days.", "It takes 3 weeks."],
    ),
    ("de-en", "Es sind 4 Stück.", ["There are four."], ["There are fourteen.", "There are forty.", "There are 4,000."]),
    ("de-en", "Es sind 20 Stück.", ["There are twenty."], ["There are thirty.", "There are twenty-one."]),
    ("de-en", "40 € zzgl. Porto", ["€40 plus postage", "€40 excluding postage"], ["€40 postage", "€40 with postage"]),
    ("de-en", "2,50 Euro", ["2.5 euros", "€2.50", "EUR 2.50"], ["2,50 euros", "2.50 dollars", "2.50"]),
    ("de-en", "Laderaum 1.250 Liter", ["Load space 1,250 litres"], ["Load space 1.250 litres"]),
    ("de-en", "Raum 1.250 ist frei.", ["Room 1.250 is free."], ["Room 1.205 is free."]),
    ("de-en", "Es sind -12 Grad.", ["It is -12 degrees.", "It is 12 degrees below zero."], ["It is 12 degrees."]),
    ("de-en", "siebenundsechzig Kisten", ["67 boxes", "sixty-seven boxes"], ["seventy-six boxes", "boxes"]),
    ("de-en", "zweieinhalb Kilo", ["2.5 kg", "two and a half kilos"], ["two kilos", "2.5 grams"]),
    ("de-en", "eine halbe Million", ["half a million", "500,000"], ["a million"]),
    ("de-en", "1,2 Billionen", ["1.2 trillion"], ["1.2 billion"]),
    ("en-de", "It cost $200k.", ["Es kostete 200.000 $."], ["Es kostete 200 $."]),
    ("en-de", "She is 14 years old.", ["Die Vierzehnjährige.", "Sie ist 14."], ["Sie ist 14 Monate alt."]),
    ("en-de", "in the 1980s", ["in den 80er Jahren"], ["in den 90er Jahren"]),
    ("de-en", "mit 40 Nm anziehen", ["tighten to 40 Nm", "tighten to 40 newton-meters"], ["tighten to 40 m"]),
    ("de-en", "3 TL Zucker", ["3 tsp sugar", "three teaspoons of sugar"], ["3 litres of sugar"]),
    ("de-en", "nach § 12 sind 5 fällig", ["under section 12, 5 are due"], ["under § 5, 12 are due"]),
    ("de-en", "um 14.30 Uhr", ["at 2:30 pm", "at 14:30", "at half past two"], ["at 2:30 a.m.", "at 4:30 pm"]),
    ("de-en", "am 3. Mai um 4", ["on 3 May at 4"], ["on 3 May at 16", "on 3 March at 4"]),
    ("de-en", "von 14 bis 18 Uhr", ["from 2 to 6 p.m."], ["from 2 to 8 p.m.", "from 14 to 18pm"]),
    ("de-en", "um halb elf", ["at 10:30", "at half past ten"], ["at half past eleven", "at eleven"]),
    ("en-de", "at quarter to five", ["um 16:45 Uhr", "um Viertel vor fünf"], ["um Viertel nach fünf"]),
    ("en-de", "until 12 a.m. today", ["bis Mitternacht", "bis 24 Uhr", "bis 12 Uhr nachts"], ["bis 12 Uhr"]),
    ("de-en", "Sie gewann 2:1.", ["She won 2-1."], ["She won 3-1."]),
    ("de-en", "am 4.11.2020", ["on 4 November 2020", "on 4.11.2020"], ["on 4 October 2020", "on 4 November 2021"]),
    ("de-en", "Di und Fr geöffnet", ["open Tue and Fri", "open Tuesdays and Fridays"], ["open Di and Fr"]),
    ("de-en", "So ist es.", ["That is how it is."], []),
    ("en-de", "You may march in the Sun.", ["Ihr dürft in der Sonne marschieren."], []),
    ("de-en", "mindestens 8 Zeichen", ["at least 8 characters", "8 or more characters"], ["at most 8 characters"]),
    ("en-de", "up to 5 users", ["bis zu 5 Nutzer", "maximal 5 Nutzer"], ["mindestens 5 Nutzer"]),
    ("de-en", "Das ist nicht möglich.", ["That is impossible.", "That can't be done."], ["That is possible."]),
    ("en-de", "The upload failed.", ["Der Upload ist fehlgeschlagen."], ["Der Upload ist fertig."]),
    ("de-en", "Der Käufer zahlt.", ["The buyer pays.", "The customer pays.", "He pays."], ["The seller pays."]),
    ("de-en", "Fragen Sie Frau Koch.", ["Ask Ms Koch."], ["Ask Ms Cook."]),
    ("de-en", "Das weiß Jürgen Fischer.", ["Jürgen Fischer knows."], ["Jürgen Fisherman knows.", "Fischer knows."]),
    ("de-en", "Maëlle Çelik-Roux", ["Maëlle Çelik-Roux"], ["Maëlle Çelik", "Maelle Celik-Roux"]),
    ("de-en", "Nimm eine halbe Kapsel.", ["Take half a capsule."], ["Take a half-dozen capsules."]),
    ("de-en", "Das sagte Wladimir Iwanow.", ["Vladimir Ivanov said so."], []),
    ("de-en", "Die Frau Hilfe suchend. Herr Präsident!", ["The woman seeking help. Mr President!"], []),
    (
        "de-en",
        "Wir sind die Nordwind GmbH.",
        ["We are Nordwind GmbH."],
        ["We are Nordwind.", "We are North Wind GmbH."],
    ),
    (
        "de-en",
        "Büro: Gartenweg 7, 58095 Hagen",
        ["Office: Gartenweg 7, 58095 Hagen"],
        ["Office: Garden Way 7, 58095 Hagen"],
    ),
    ("de-en", "Wir zahlen, 25000 Euro.", ["We pay, 25,000 euros."], []),
    ("de-en", "laut EZB und HGB", ["according to the ECB and the HGB"], ["according to the ECB and the law"]),
    ("de-en", "Es gelten die AGB.", ["The terms and conditions apply."], []),
    ("de-en", "Er zog nach Schweden um.", ["He moved to Sweden.", "He moved north."], ["He moved to Switzerland."]),
    ("de-en", "Siehe https://a.org/2024/Mai/5 dort", ["See it there"], []),
    ("pt-en", "R$ 1.250,00 em até 3 dias", ["R$1,250.00 within 3 days"], ["R$1.250,00 within 3 days"]),
    ("pt-en", "São 500 mi de largura.", ["It is 500 miles wide."], ["It is 500 million wide."]),
    ("pt-en", "Custa R$ 5 mi.", ["It costs R$5 million."], ["It costs R$5."]),
    ("en-pt", "Two thirds live on the Ross Sea.", ["Dois terços vivem no Mar de Ross."], []),
    ("en-ja", "36 pounds, 5 dollars and 90 degrees", ["36ポンド、5ドル、90度"], ["36キロ、5ドル、90度"]),
    ("de-en", "bei 20 Grad", ["at 20 °C", "at 20 degrees"], ["at 20 percent"]),
    ("en-tr", "up 20 percent", ["yüzde 20 arttı"], ["yüzde 2 arttı"]),
    ("de-en", "Das plant Maria Ende des Jahres.", ["Maria plans that for the end of the year."], []),
    ("ru-en", "Среда разработки", ["Development environment"], []),
    ("de-en", "zwei Drittel davon", ["2/3 of it", "two thirds of it"], ["a third of it"]),
    ("pt-en", "Não use mais de 5 kg.", ["Do not use more than 5 kg."], ["Use more than 5 kg."]),
    ("en-ru", "3 days on Monday", ["три дня в понедельник"], ["пять дней в понедельник", "три дня во вторник"]),
    ("ja-en", "1億2000万円", ["120 million yen"], ["12 million yen"]),
    ("en-ko", "35,000 people", ["3만 5천 명"], ["3만 명"]),
    ("en-hi", "2.5 million people", ["25 लाख लोग"], ["2.5 लाख लोग"]),
    ("en-zh", "25 million people", ["2500万人"], ["250万人"]),
    ("zh-en", "11月到期", ["It is due in November."], ["It is due in October."]),
    ("en-fa", "It was 2020.", ["سال ۲۰۲۰ بود."], ["سال ۲۰۲۱ بود."]),
]


def doubts(pair, source, translation):
    return fact_doubts(source, translation, LanguagePair.of(*pair.split("-")))


@pytest.mark.parametrize(("pair", "source", "right", "wrong"), CASES, ids=[case[1] for case in CASES])
def test_a_fact_may_change_its_form_but_not_its_value(pair, source, right, wrong):
    assert [text for text in right if doubts(pair, source, text)] == []
    assert [text for text in wrong if not doubts(pair, source, text)] == []


def test_a_doubt_points_at_the_words_on_both_sides():
    source, translation = "Wir liefern am Montag 15 Kisten.", "On Tuesday we deliver 50 boxes."
    found = [
        (doubt.kind, source[slice(*doubt.source[0])], translation[slice(*doubt.translation[0])])
        for doubt in doubts("de-en", source, translation)
    ]
    assert found == [("amount", "15", "50"), ("date", "Montag", "Tuesday")]


def test_a_place_that_the_lexicon_and_the_translation_lack_is_found():
    class Vocabulary:
        lexicon = Lexicon("München\tMunich\nRuhe\tpeace")

        def rarity(self, word):
            return 1 if word.isupper() else 2, 0.0

    source = "In Ruhe fuhr sie aus Urbach nach München, in Ihrem Auto bei Passau."
    facts = SourceFacts(source, Reading(LanguagePair.of("de", "en"), Vocabulary()))
    assert [fact.form for fact in facts.missing("In peace she went to Munich, in your car near PASSAU.")] == ["Urbach"]
