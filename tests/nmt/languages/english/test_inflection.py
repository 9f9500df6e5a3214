import re

import pytest

from nmt.languages.inflection import Place, Usage, table
from nmt.languages.profile import profile

ENGLISH = profile("en").inflection


def test_plurals():
    plurals = """foreman foremen, human humans, shelf shelves, roof roofs, analysis analyses, Criterion Criteria,
        battery batteries, relay relays, switch switches, ECU ECUs, goods goods, equipment equipment, status statuses,
        power_of_attorney powers_of_attorney, safety_knife safety_knives"""
    for term, [plural] in table(plurals).items():
        assert ENGLISH.plurals(term.replace("_", " ")) == [plural.replace("_", " ")]


@pytest.mark.parametrize(
    ("written", "term", "expected"),
    [
        ("Send a [invoice].", "invoice", "Send an invoice."),
        ("An [unit] failed.", "unit", "A unit failed."),
        ("It takes a [hourly rate].", "hourly rate", "It takes an hourly rate."),
        ("Use a [LED].", "LED", "Use an LED."),
        ("Use an [USB port].", "USB port", "Use a USB port."),
        ("An [equipment] is missing.", "equipment", "Equipment is missing."),
        ("Send a [equipment] list.", "equipment", "Send an equipment list."),
        ("Check this [valves].", "valve", "Check these valves."),
    ],
)
def test_the_determiner_suits_the_term(written, term, expected):
    assert [w.sentence for w in ENGLISH.agreeing(Place(*re.split(r"[][]", written)), term, Usage())] == [expected]


@pytest.mark.parametrize(
    ("sentence", "term", "expected"),
    [
        ("Install the fan.", "switch off", "Switch off the fan."),
        ("He installed it.", "withdraw", "He withdrew it."),
        ("It was not installed.", "withdraw", "It was not withdrawn."),
        ("We are installing it.", "ship", "We are shipping it."),
        ("She installs it.", "verify", "She verifies it."),
    ],
)
def test_a_verb_takes_the_place_of_the_proxy(sentence, term, expected):
    assert ENGLISH.with_verb(sentence, term) == expected
