"""How the model's evidence, a word's letters and the length decide where a stretch has gone."""

from types import SimpleNamespace

import pytest

from nmt.document.alignment import Query, align
from tests.copier import done

SOURCE, TRANSLATION = "Pull the mains plug first.", "Ziehe zuerst den Netzstecker ab."


@pytest.mark.parametrize(
    ("stretch", "evidence", "alone", "expected"),
    [
        ("mains plug", [-3, 3, -3, 0, -3], "", "zuerst"),
        ("mains plug", [0, 0, 0, 0, 0], "Stecker", "Netzstecker"),
        ("mains plug", [-3, -3, 2.5, 3, -3], "", "Netzstecker"),
        ("the mains plug", [-3, -3, 2.5, 3, -3], "", "den Netzstecker"),
    ],
)
def test_the_best_run(stretch, evidence, alone, expected):
    model = SimpleNamespace(
        align=lambda stretches, _: [evidence], translate=lambda requests: [done(SimpleNamespace(text=alone))]
    )
    start = SOURCE.index(stretch)
    [place] = align([Query(SOURCE, (start, start + len(stretch)), TRANSLATION, str)], model, lambda: None)
    assert TRANSLATION[slice(*place)] == expected


@pytest.mark.parametrize(("stretch", "expected"), [("Provider", "Anbieter"), ("General Terms", "AGB")])
def test_a_defined_term_keeps_to_its_quotation_marks_in_a_sentence_that_the_model_cannot_align(stretch, expected):
    source = 'The company, called the "Provider", issues these rules (the “General Terms”).'
    translation = "Das als „Anbieter“ bezeichnete Unternehmen erlässt die folgenden Regeln (die «AGB»)."
    model = SimpleNamespace(align=lambda stretches, _: [None], translate=lambda requests: [])
    start = source.index(stretch)
    [place] = align([Query(source, (start, start + len(stretch)), translation, str)], model, lambda: None)
    assert translation[slice(*place)] == expected
