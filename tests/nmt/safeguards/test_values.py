import pytest

from nmt.languages.pair import LanguagePair
from nmt.safeguards.values import with_new_values

DE_EN, EN_DE = LanguagePair.of("de", "en"), LanguagePair.of("en", "de")


@pytest.mark.parametrize(
    ("languages", "source", "translation", "old", "new", "expected"),
    [
        (DE_EN, "Zahlbar in {} Tagen.", "Payable within {} days.", ("14", "14"), "30", "30"),
        (DE_EN, "Der Preis beträgt {} €.", "The price is €{}.", ("1.250,50", "1,250.50"), "980,00", "980.00"),
        (DE_EN, "Der Preis beträgt {} €.", "The price is {} €.", ("5", "5"), "1.200,5", "1,200.5"),
        (DE_EN, "Der Preis beträgt {} €.", "The price is {} €.", ("5,50", "5,50"), "7,25", "7,25"),
        (EN_DE, "See section {}.", "Siehe Abschnitt {}.", ("3", "3"), "4.1", "4.1"),
        (EN_DE, "It weighs {} kg.", "Es wiegt {} kg.", ("3", "3"), "4.1", "4,1"),
        (DE_EN, "Gültig bis {}.", "Valid until {}.", ("03.04.2026", "03/04/2026"), "17.11.2027", "17/11/2027"),
        (DE_EN, "Wir öffnen um {} Uhr.", "We open at {}.", ("9:30", "9:30"), "10:15", "10:15"),
        (DE_EN, "Schreiben Sie an {}.", "Write to {}.", ("a@example.org",) * 2, "b@example.com", "b@example.com"),
        (DE_EN, "Das Modell {} ist da.", "Model {} is here.", ("XR200",) * 2, "ZK9", "ZK9"),
        (DE_EN, "Hallo {}!", "Hello {}!", ("{name}",) * 2, "%s", "%s"),
    ],
)
def test_the_new_value_is_written_as_the_old_one_was(languages, source, translation, old, new, expected):
    result = with_new_values(source.format(old[0]), translation.format(old[1]), source.format(new), languages)
    assert result == translation.format(expected)


def test_values_keep_their_roles_when_the_translation_reorders_them():
    result = with_new_values("Seite 2 von 12", "Of 12 pages, page 2", "Seite 12 von 21", DE_EN)
    assert result == "Of 21 pages, page 12"


@pytest.mark.parametrize(
    ("source", "translation", "new"),
    [
        ("Zahlbar in 14 Tagen.", "Payable within 14 days.", "Lieferbar in 30 Tagen."),
        ("Zahlbar in 14 Tagen.", "Payable within two weeks.", "Zahlbar in 30 Tagen."),
        ("Seite 1 von 1", "Page 1 of 1", "Seite 2 von 3"),
        ("Es fehlt 1 Meter.", "We lack 1 metre.", "Es fehlt 3 Meter."),
        ("Im 3. Stock", "On the 3rd floor", "Im 5. Stock"),
        ("Es sind 5 Grad.", "It is 5 degrees, or 5 K more.", "Es sind 6 Grad."),
        ("Es sind 5 Grad.", "It is 5 degrees.", "Es sind -5 Grad."),
        ("Um 14:30 Uhr.", "At 2:30 pm.", "Um 09:45 Uhr."),
        ("Es ist 10 km (6 Meilen) weit.", "It is 6 miles away.", "Es ist 20 km (6 Meilen) weit."),
    ],
)
def test_nothing_is_guessed(source, translation, new):
    assert with_new_values(source, translation, new, DE_EN) is None
