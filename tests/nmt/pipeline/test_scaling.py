"""The work on a document grows with its length, and what is held for that work does not."""

import gc
import sys
from itertools import count, islice, repeat

import pytest

from nmt.document.split import Split
from nmt.formats.registry import parse
from nmt.pipeline.document_pass import Pass
from nmt.results import Options
from nmt.safeguards import dispatch
from nmt.safeguards.masking import Mask
from tests.copier import copier

SECTION = 10
NUMBERS = count(3000)  # no sentence comes twice, so no cache saves work


def begin(translator, sentences, joint=" "):
    text = joint.join(f"She <b>paid {number} euros</b> for it." for number in islice(NUMBERS, sentences))
    split = Split(parse(f"<p>{text}", "html"), "en", safeguards=True, target="de")
    return Pass(translator, [split], Options(), None)


def model():
    return copier(lambda text: text.replace("She paid", "Sie zahlte").replace("for it", "so"), joined_by=",")


def lines_run(translator, sentences, joint):
    lines, before = count(), sys.gettrace()

    def trace(*_):
        next(lines)
        return trace

    sys.settrace(trace)
    try:
        work = begin(translator, sentences, joint)
        list(work.sections(repeat(SECTION)))
        assert len(work.result()[1].segments) == sentences
    finally:
        sys.settrace(before)
    return next(lines)


@pytest.mark.parametrize("joint", [" ", "<p>"])
def test_ten_times_the_sentences_run_ten_times_the_lines(joint):
    translator = model()
    _, short, long = (lines_run(translator, sentences, joint) for sentences in (20, 20, 200))
    assert long < 10.5 * short


def test_masks_are_dropped_along_the_way_and_at_the_end_without_the_collector(monkeypatch):
    def masks():
        return sum(type(item) is Mask and "euros for it" in item.sentence for item in gc.get_objects())

    monkeypatch.setattr(dispatch, "CACHED_MASKS", 2 * SECTION)
    work = begin(model(), 100)
    gc.collect()
    gc.disable()
    try:
        work.finish()
        assert 0 < masks() <= 2 * SECTION
        del work
        assert masks() == 0
    finally:
        gc.enable()


def test_the_model_gets_the_longest_sentences_before_the_others_are_masked(monkeypatch):
    monkeypatch.setattr(dispatch, "PORTION_CHARACTERS", 30)
    events, mask = [], dispatch.mask_sentence
    monkeypatch.setattr(dispatch, "mask_sentence", lambda text, setting: events.append(text) or mask(text, setting))
    short, long = "we go", "we go to the old house at the lake"
    translator = copier(lambda _: events.append("search") or "wir gehen in das alte Haus")
    translator.translate([short, long], Options(use_context=False))
    assert events[:4] == [long, "search", short, "search"]
