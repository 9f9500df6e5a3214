"""Repeated blocks, and what a format is told and can tell while it renders."""

from nmt.formats.document import Document, Outcome, Span
from nmt.formats.repeats import without_repeats


def test_a_repeated_block_is_translated_once_and_keeps_its_own_tags():
    def render(blocks, outcome):
        outcome.warn(2, "too long")
        return blocks, dict(outcome.warnings)

    blocks = [("Sum ", Span(["bold"], ("net",))), ("Other",), ("Sum ", Span(["italic"], ("net",)))]
    document = without_repeats(Document(blocks, render))
    assert document.blocks == [("Sum ", Span(0, ("net",))), ("Other",)]
    outcome = Outcome(warnings={0: ["check"]})
    rendered, warnings = document.render([(Span(0, ("Netto",)), "summe"), ("Rest",)], outcome)
    assert rendered == [(Span(["bold"], ("Netto",)), "summe"), ("Rest",), (Span(["italic"], ("Netto",)), "summe")]
    assert warnings == {0: ["check"], 2: ["check"]}
    assert outcome.added == [(0, "too long")]


def test_parts_of_parts_warn_by_the_whole_documents_numbers():
    outcome = Outcome(warnings={6: ["check"]})
    part = outcome.of_blocks(range(4, 9)).of_blocks(range(2, 4))
    part.warn(1, "too long")
    assert (part.warnings, outcome.added) == ({0: ["check"]}, [(7, "too long")])
