import pytest

from nmt.document.spans import edited
from nmt.languages.german import verbs
from nmt.languages.profile import profile


def rewritten(source, text, register, language="en"):
    edits, stuck = profile("de").addressing.rewrite(text, register, profile(language).addressing.clues(source))
    assert not stuck
    return edited(text, edits)


def rows(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


BOTH_WAYS = """
    Call me. | Rufen Sie mich an. | Ruf mich an.
    Sit down! | Setzen Sie sich! | Setz dich!
    Remember the code. | Merken Sie sich den Code. | Merke dir den Code.
    Wash your hands. | Waschen Sie sich die Hände. | Wasch dir die Hände.
    Be careful. | Seien Sie vorsichtig. | Sei vorsichtig.
    Read it and type it in. | Lesen Sie es und geben Sie es ein. | Lies es und gib es ein.
    1. Open the lid. | 1. Öffnen Sie den Deckel. | 1. Öffne den Deckel.
    If you like it, tap "Buy". | Wenn Sie es mögen, tippen Sie auf „Kaufen“. | Wenn du es magst, tippe auf „Kaufen“.
    If you tap, you see it. | Wenn Sie tippen, sehen Sie es. | Wenn du tippst, siehst du es.
    See page 4 for more. | Mehr finden Sie auf Seite 4. | Mehr findest du auf Seite 4.
    Are you sure? | Sind Sie sich sicher? | Bist du dir sicher?
    You come and take it. | Sie kommen und nehmen es. | Du kommst und nimmst es.
    You can open and change it. | Sie können es öffnen und ändern. | Du kannst es öffnen und ändern.
    if you want to come and help | wenn Sie kommen und helfen möchten | wenn du kommen und helfen möchtest
    if you have time or need help | wenn Sie Zeit haben oder Hilfe brauchen | wenn du Zeit hast oder Hilfe brauchst
    if you add what you need | wenn Sie das, was Sie brauchen, hinzufügen | wenn du das, was du brauchst, hinzufügst
    that you know more than I | dass Sie mehr wissen als ich | dass du mehr weißt als ich
    the data that you saw | die Daten, die Sie gesehen haben | die Daten, die du gesehen hast
    You were waiting. | Sie warteten. | Du wartetest.
    We ask you to sign up. | Wir bitten Sie, sich anzumelden. | Wir bitten dich, dich anzumelden.
    Ask him to sign up. | Bitten Sie ihn, sich anzumelden. | Bitte ihn, sich anzumelden.
    You asked me to help you. | Sie baten mich, Ihnen zu helfen. | Du batest mich, dir zu helfen.
    Let me help you. | Lassen Sie mich Ihnen helfen. | Lass mich dir helfen.
    Our experts will advise you. | Unsere Experten beraten Sie. | Unsere Experten beraten dich.
    You will find the prices here. | Die Preise finden Sie hier. | Die Preise findest du hier.
    Our courses will take you further. | Unsere Kurse führen Sie weiter. | Unsere Kurse führen dich weiter.
    You wait and Tom will ask you. | Sie warten, und Tom wird Sie fragen. | Du wartest, und Tom wird dich fragen.
    if you or your guests smoke | wenn Sie oder Ihre Gäste rauchen | wenn du oder deine Gäste rauchen
    Neither you nor we may. | Weder Sie noch wir dürfen. | Weder du noch wir dürfen.
    if you choose File - Open | wenn Sie Datei - Öffnen wählen (F2) | wenn du Datei - Öffnen wählst (F2)
    The tab lets you set it. | Im Register können Sie es wählen. | Im Register kannst du es wählen.
    He wanted to meet you. | Er wollte Sie treffen. | Er wollte dich treffen.
    a man who wants to see you | ein Mann, der Sie sehen möchte | ein Mann, der dich sehen möchte
    Nice to see you again. | Schön, Sie wiederzusehen. | Schön, dich wiederzusehen.
    I am older than you. | Ich bin älter als Sie. | Ich bin älter als du.
    Your key is in your bag. | Ihr Schlüssel ist in Ihrer Tasche. | Dein Schlüssel ist in deiner Tasche.
    They know you. | Sie kennen Sie. | Sie kennen dich.
    She loves you. | Sie liebt Sie. | Sie liebt dich.
    Her son has your key. | Ihr Sohn hat Ihren Schlüssel. | Ihr Sohn hat deinen Schlüssel.
    You grind it. | Sie mahlen es. | Du mahlst es.
    DO NOT OPEN THE LID | ÖFFNEN SIE DEN DECKEL NICHT | ÖFFNE DEN DECKEL NICHT
    Are you guys coming? | Kommen Sie? | Kommt ihr?
    Help yourselves! | Nehmen Sie sich Ihre Teller! | Nehmt euch eure Teller!
"""


@pytest.mark.parametrize(("source", "formal", "informal"), rows(BOTH_WAYS))
def test_each_register_becomes_the_other_and_stays_itself(source, formal, informal):
    for text in (formal, informal):
        assert rewritten(source, text, "formal") == formal
        assert rewritten(source, text, "informal") == informal


NOBODY_ADDRESSED = """
    They are washable. | Sie sind waschbar.
    Their changes are saved. | Ihre Änderungen werden gespeichert.
    He gives her the key. | Er gibt ihr den Schlüssel.
    Her Majesty spoke. | Dann sprach Ihre Majestät.
    "Good", says the mayor. | „Gut“, sagt der Bürgermeister.
    Hence, he said, this is good. | Daher sei diese Aktion gut.
    Shows the list. | Zeigt die Liste an.
    Search for files | Suche nach Dateien
    Choose Data - Filter - Sort | Menü Daten - Filter - Sortieren
    Poll before the vote | Umfrage vor der Wahl
    Dooley, age 28, competes. | Dooley, 28, tritt um Gold an.
    The kids said they were tired. | Die Kinder sagten, Sie seien müde.
    Size (GiB) | Größe (GiB)
    Damage of €40 | Ein Schaden von 40 EUR
    Oh my goodness! | Du meine Güte!
"""


@pytest.mark.parametrize(("source", "text"), rows(NOBODY_ADDRESSED))
def test_a_sentence_that_addresses_nobody_stays(source, text):
    assert rewritten(source, text, "formal") == rewritten(source, text, "informal") == text


def test_a_plural_that_the_model_chose_stays_informal():
    assert rewritten("Are you there?", "Seid ihr da?", "informal") == "Seid ihr da?"
    assert rewritten("Are you there?", "Seid ihr da?", "formal") == "Sind Sie da?"


def test_a_source_without_roles_is_read_by_its_own_pronouns():
    assert rewritten("Tu peux venir.", "Sie können kommen.", "informal", "fr") == "Du kannst kommen."
    text = "Sie können kommen."
    assert profile("de").addressing.rewrite(text, "informal", profile("fi").addressing.clues("Voit.")) == ([], [(0, 3)])


@pytest.mark.parametrize(
    ("plural", "du", "ihr", "order"),
    [
        ("ändern", "änderst", "ändert", "ändere"),
        ("wechseln", "wechselst", "wechselt", "wechsle"),
        ("rechnen", "rechnest", "rechnet", "rechne"),
        ("übernehmen", "übernimmst", "übernehmt", "übernimm"),
        ("erhalten", "erhältst", "erhaltet", "erhalte"),
        ("beantragen", "beantragst", "beantragt", "beantrage"),
        ("vermissen", "vermisst", "vermisst", "vermisse"),
        ("konfigurieren", "konfigurierst", "konfiguriert", "konfiguriere"),
    ],
)
def test_a_verb_is_conjugated_and_recognised(plural, du, ihr, order):
    assert verbs.conjugated(plural) == (plural, du, ihr)
    assert verbs.imperative(plural).du == order
    assert verbs.known(du, "du") == verbs.known(ihr, "ihr") == verbs.ordered(order) == plural
